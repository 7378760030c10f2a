// Leaflet's own types are not in Debian.
declare const L: any;
type LeafletMap = any;

/** A point, as the server writes it. */
type Point = { lat: number; lon: number };
type Place = Point & { id?: string; radius: number; polygons?: number[][][][]; title?: string; blurb?: string; image?: string; dwell?: number };
type Status = "draft" | "published" | "withdrawn";

type StoryHead = {
  id: string; title: string; blurb?: string; link?: string; image?: string; publisher?: string; categories?: string[];
  priority?: number; published?: string; start?: string; end?: string; hours?: string[]; time_zone?: string; status?: Status;
  route?: string; city?: string; shop?: boolean; note?: string;
};
type Story = StoryHead & { places: Place[]; version?: number };

type Site = {
  name: string; home?: Place; map_tiles: string; map_credit: string; map_credit_link: string; geocoder_credit?: string; start?: Point;
  address?: string; geocoder?: string; time_zone?: string;
};
type Role = "admin" | "editor" | "contributor" | "retailer";
type Account = { id: string; email: string; name: string; role: Role; has_password: boolean };
type Candidate = Point & { label: string; fit: string };
type Change = { revision: number; time: string; author: string; kind: string; summary: string; undone: boolean; can_undo: boolean; before?: Story };
type Day = { day: string; shown: number; opened: number };

type Shop = Point & {
  id: string; title: string; radius: number; publisher?: string; city?: string; owner: string; daily_deals: number; largest_radius: number; priority: number; routes: string[];
  version?: number;
};
type Funnel = Record<"targeted" | "accepted" | "waiting" | "shown" | "opened" | "redeemed", number> & { is_rounded?: boolean; withheld: { by: string; explanation: string; count: number }[] };
type Deal = StoryHead & { funnel: Funnel };

type ReviewItem = {
  subject: string; doubt: string; explanation: string; address: string; count: number; publishes: boolean; given?: string; link?: string; candidates: Candidate[];
  rows: { story: StoryHead; place: string; file: string; row?: number }[];
  conflicts?: Conflict[]; version?: number; baseline_tag?: string;
};
type Conflict = { field: string; place?: string; ours?: unknown; theirs?: unknown };
/** A place that a no-alert area keeps from alerting. */
type Silenced = { story: string; place: string; title: string; area: string };

type ImportFile = {
  name: string; format: string; encoding?: string; rows: number; are_posts: boolean; has_own_fields: boolean; is_joined: boolean; sheets: string[];
  columns: { name: string; field?: string; is_checked: boolean; samples: string[] }[];
};
type ImportOptions = {
  publish: boolean; columns: Record<string, string>; sheet?: string; radius: number; exclude_categories: string[]; since?: string; expires?: string;
  encoding?: string; crs?: string; withdraw_missing?: boolean;
};
type ImportReport = Record<"created" | "changed" | "unchanged" | "withdrawn" | "held" | "missing" | "conflicts" | "rows" | "problem_count" | `${"placed" | "silenced" | "waiting" | "review" | "dismissed" | "rejected"}_rows`, number> & {
  failure?: string; files: ImportFile[]; samples: Place[]; problems: { kind: string; file: string; row: number; message: string }[];
};
type Import = {
  id: string; created: string; author: string; state: string; revision?: number; undone: boolean; progress?: number;
  files?: { name: string }[]; url?: string; options: ImportOptions; report: ImportReport;
};

type Child = Node | string | number | false | null | undefined | Child[];
/** What a page is drawn with. The signal fires when the person leaves it. */
type View = { root: HTMLElement; path: string[]; query: URLSearchParams; signal: AbortSignal };
