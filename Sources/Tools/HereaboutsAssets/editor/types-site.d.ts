// The server's JSON for the site, its accounts and the session.

/** The site's settings, as far as pages need them. */
type Site = {
  name: string;
  /** The area that the site covers. Maps open on it. */
  home?: Place;
  /** The address of a provider's base map, with {z}, {x} and {y}. Empty means no provider. */
  map_tiles: string;
  map_credit: string;
  map_credit_link: string;
  /** What the local map covers. Undefined if there is none. Only people who are signed in are given it. */
  map_extent?: Extent;
  /** The base map that this server draws from its local map, if that is the one in use. */
  own_base_map?: { tiles: string; south_west: Point; north_east: Point };
  /** The service that looks addresses up, or "none". */
  geocoder?: string;
  geocoder_credit?: string;
  /** The address at which the public reaches the server. */
  address?: string;
  time_zone?: string;
};

/** All the site's settings, which only admins are given. */
type Settings = Site & {
  /** How the public site looks. `logo` is the name of an uploaded image. */
  tagline?: string;
  logo?: string;
  color?: string;
  language?: string;
  /** The town that is added to an imported address that names none. */
  home_name?: string;
  /** Whether an admin has chosen to draw no streets from the local map. */
  hide_local_map?: boolean;
  geocoder_url?: string;
  geocoder_contact?: string;
  geocoder_per_second: number;
  /** A story with one of these words in a category, such as "crime", is published only when a person confirms it. */
  sensitive_categories: string[];
  /** Whether imports may fetch from private addresses, such as those of the server's own network. */
  allow_private_fetches: boolean;
  /** Sent back with a write, so that the server can refuse it if someone else has written since. */
  version: number;
};

/** An extract of OpenStreetMap that is on its way to being the local map. */
type MapUpload = {
  id: string;
  name: string;
  /** "smaller" means that it has far less than the map in use, and waits for an admin to confirm that. */
  state: "uploading" | "building" | "smaller" | "failed";
  /** How much of the building is done, from 0 to 1. */
  progress: number;
  cause?: string;
};

/** What an admin is told of the local map. */
type LocalMapStatus = {
  map?: { name: string; imported: string; streets: number; addresses: number; places: number };
  /** Why the map in use cannot be read. */
  fault?: string;
  upload?: MapUpload;
  /** The largest extract that is taken, in bytes. */
  largest_size: number;
};

type Role = "admin" | "editor" | "contributor" | "retailer";

type Account = {
  id: string;
  email: string;
  name: string;
  role: Role;
  /** False until the person has used their invitation. */
  has_password: boolean;
};

/** What the server says about the browser's session. */
type Session = {
  /** Undefined while nobody is signed in. */
  account?: Account;
  site: Site;
  /** Sent with every request, to show that it comes from the editor's own page. */
  csrf_token: string;
  /** True until the first account has been made. */
  needs_setup: boolean;
  is_storage_full: boolean;
  /**
   * Given to admins. False if a proxy hides visitors' IP addresses, so that the server cannot limit any one visitor's
   * requests.
   */
  tells_clients_apart?: boolean;
  /** Given to admins: the port that the server itself listens on. */
  port?: number;
  /**
   * Given to admins. True if there are too many public stories for phones to fetch at once, so that they fetch them by
   * squares of the map ("tiles").
   */
  uses_tiles?: boolean;
  /**
   * Given at sign-in. It shows next time that this browser has signed in before, which lets it use a queue for sign-ins
   * that people who guess passwords cannot fill.
   */
  browser_token?: string;
};

/** A key with which another program calls the API. */
type ApiKey = {
  id: string;
  name: string;
  scope: "read" | "draft" | "publish" | "admin";
  created: string;
  /** When the key was revoked, if it has been. */
  revoked?: string;
};
