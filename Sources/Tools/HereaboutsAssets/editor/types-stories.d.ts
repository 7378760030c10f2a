// The server's JSON for stories, their places and their history. Times are ISO 8601 text.

/** A position in degrees. */
type Point = { lat: number; lon: number };

/** A box on the map: west, south, east and north, in degrees. */
type Extent = number[];

/** A closed line of [longitude, latitude] pairs, as in GeoJSON. The last pair repeats the first. */
type Ring = number[][];

/** A circle, or polygons with the circle round them. No-alert areas and the home area have this form too. */
type Place = Point & {
  id?: string;
  /** In metres. */
  radius: number;
  /** Each polygon is its outline, followed by its holes. */
  polygons?: Ring[][];
  /** The title, blurb and image stand in for the story's own at this place. */
  title?: string;
  blurb?: string;
  image?: string;
  /** The seconds that a reader must stay before an alert. */
  dwell?: number;
};

/** A position that a search or a geocoder suggests. */
type Candidate = Point & { label: string };

type Status = "draft" | "published" | "withdrawn";

/** A story without its places, as lists give it. */
type StoryHead = {
  id: string;
  title: string;
  blurb?: string;
  link?: string;
  image?: string;
  publisher?: string;
  categories?: string[];
  priority?: number;
  /** When the story was first published. */
  published?: string;
  /** When the story goes live, and when it expires. */
  start?: string;
  end?: string;
  /** The times of the week at which it may alert, such as "Mon-Fri 11:30-14:00", and their zone. */
  hours?: string[];
  time_zone?: string;
  status?: Status;
  /** Why the story is held back from the public, if it is. */
  note?: string;
  /** How a deal is delivered, and to which city. Only deals have these. */
  route?: string;
  city?: string;
  /** True for a shop, which public tiles list beside the stories. */
  shop?: boolean;
};

type Story = StoryHead & {
  places: Place[];
  /** Sent back with a write, so that the server can refuse it if someone else has written since. */
  version?: number;
};

/** One write to the site, as History lists it. */
type Change = {
  /** The change's number. */
  revision: number;
  time: string;
  author: string;
  kind: string;
  summary: string;
  undone: boolean;
  can_undo: boolean;
  /** In the history of one story: that story as it was before this change. */
  before?: Story;
};

/** What a write did besides what was asked of it. */
type SideEffects = {
  /** Some of the places that a no-alert area keeps from alerting, and the number of them all. */
  silenced?: { title: string; area: string }[];
  silenced_count?: number;
  /** The number of stories in which something stays taken down, although an undo would have brought it back. */
  kept_down?: number;
  /** Why a story stays a draft. */
  note?: string;
};

/** How many alerts were shown and opened on one day. */
type DayCount = { day: string; shown: number; opened: number };
