// The data of the simulation report, which the simulator writes into the page as JSON.
//
// The report is one file that works offline, so its scripts are not modules. assets.c joins them into one script, and
// each lists the names that it takes from the others as "global", and those that it gives them as "exported".
//
// The simulator replays a "trace", the record of where a reader truly went, on a simulated phone. It does so with
// several "strategies": our own engine, and imitations of other apps. Each story has places, at which the reader ought
// to be alerted.

/** A position on the map, in metres east and north of the middle of the trace. */
type Point = { x: number; y: number };

/** A position on a canvas, in CSS pixels right and down from its top left corner. */
type Pixel = { x: number; y: number };

/** A circle with the radius `r`. If it has `rings`, they are the outlines and holes of the polygons in that circle. */
type Shape = Point & { r: number; rings?: Point[][] };

/** How the reader truly moved. Each is also the name of a colour in report.css. */
type Travel = "on_foot" | "cycling" | "in_vehicle" | "still";

/** Where the reader was, `t` seconds after the start. */
type PathPoint = Point & { t: number; travel: Travel };

/**
 * What became of a place that the reader passed: it alerted, its alert was withheld on purpose, it was missed, or the
 * reader's time there was too brief to expect an alert. Each is also a class and the name of a colour in report.css.
 */
type Verdict = "alerted" | "withheld" | "missed" | "brief";

/** A place that the reader passed, `t` seconds after the start, with its verdict and the reason for that. */
type PassedPlace = Shape & { t: number; title: string; blurb: string; kind: Verdict; why: string };

/**
 * A geofence that the phone watched, between two times in seconds. With no `to`, it was watched to the end. Its `role`
 * is "place" if it surrounds places, "horizon" if it surrounds the phone, and "tripwire" if it lies just beside the
 * phone to notice movement.
 */
type Region = Shape & { role: string; from: number; to?: number };

/** One trace, which is a journey of the reader's, and what the simulated phone did on it. */
type Day = {
  name: string;
  zone: string;
  /** In seconds since 1970. Every other time is in seconds after this. */
  start: number;
  /** How long the trace lasts. */
  seconds: number;
  /** How many seconds the zone is ahead of UTC, for each hour of the clock from the one in which the trace starts. */
  offsets: number[];
  path: PathPoint[];
  passed: PassedPlace[];
  /** Places that are near the path but were not passed. They are drawn for context. */
  others: Shape[];
  /** The times of the alerts. */
  alerts: number[];
  regions: Region[];
  /** For each of the report's `streetImages`, where its top left, top right and bottom left corners are. */
  streetCorners: Point[][];
};

/**
 * Recall is the share of the stories that deserved an alert and got one at the right spot. Precision is the share of
 * the alerts that came at the right spot, `in_vehicle` the share that came in a vehicle, and `on_bike` the share that
 * came on a bike or a scooter. Energy is in seconds of GPS.
 */
type Metric = "recall" | "precision" | "in_vehicle" | "on_bike" | "energy_per_hour";

/** How well one strategy did. A metric is null if there was nothing to measure. */
type Score = Record<Metric, number | null> & { strategy: string; summary: string };

type SimulationReport = {
  /** The strategy whose days are on the map. */
  strategy: string;
  /** The name of the simulated phone's model of errors and delays, such as "typical". */
  phone: string;
  /** The seed of the phone's random errors. It is text, since a JavaScript number cannot hold every 64-bit value. */
  seed: string;
  placeCount: number;
  scores: Score[];
  /** Says that the limits on alerts, and not the phone, are why few stories were told. Absent if they are not. */
  policyNote?: string;
  days: Day[];
  /** Square pictures of the streets, as `data:` addresses, the widest first. Empty if the simulator had no map. */
  streetImages: string[];
  /** Whose data those pictures show. Absent if there are none. */
  streetCredit?: { text: string; link: string };
};
