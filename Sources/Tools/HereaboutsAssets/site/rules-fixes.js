// Which fixes to trust, and what the last few say about speed. These are the engine's `FixFilter` and `RecentFixes`,
// which give the reasons for the numbers. Speeds are in metres a second.
import { distance, leastMetersMoved } from "./rules-geometry.js";

const WORST_ACCURACY_METERS = 500;
/** Between two fixes that are closer in time than this, the reader went little faster than either says. */
const SHORT_INTERVAL_SECONDS = 30;
const FAST_TRAIN_SPEED = 90;
const SPEED_ERROR_FACTOR = 1.5;
const SPEED_ALLOWANCE = 4;
const DISTANCE_ALLOWANCE_METERS = 20;

const KEPT_SECONDS = 40;
const MOST_FIXES = 45;
/** The ground covered gives a speed only over this long for each metre of the fixes' error. */
const SECONDS_PER_METER_OF_ERROR = 0.4;
const LONGEST_AVERAGING_SECONDS = 300;

/** Rejects a fix that is very rough, or too far from the last to have been reached, unless the next agrees with it. */
export class FixFilter {
  /** @type {Fix | undefined} */
  lastTrusted;
  /** @type {Fix | undefined} */
  #outlier;

  /** @param {Fix} fix */
  accept(fix) {
    const newestTime = (this.#outlier ?? this.lastTrusted)?.time ?? -Infinity;
    const isUsable = fix.accuracy <= WORST_ACCURACY_METERS && fix.time > newestTime;
    if (!isUsable) return false;

    const isPlausible = !this.lastTrusted || isReachable(fix, this.lastTrusted) || isReachable(fix, this.#outlier);
    this.#outlier = isPlausible ? undefined : fix;
    if (isPlausible) this.lastTrusted = fix;
    return isPlausible;
  }
}

/**
 * @param {Fix} fix
 * @param {Fix | undefined} earlier
 */
function isReachable(fix, earlier) {
  if (!earlier) return false;
  const seconds = fix.time - earlier.time;
  let topSpeed = Math.max(FAST_TRAIN_SPEED, SPEED_ERROR_FACTOR * (fix.speed ?? 0));
  if (seconds < SHORT_INTERVAL_SECONDS && fix.speed !== undefined && earlier.speed !== undefined) {
    topSpeed = SPEED_ERROR_FACTOR * Math.max(fix.speed, earlier.speed) + SPEED_ALLOWANCE;
  }
  return leastMetersMoved(earlier, fix) <= topSpeed * seconds + DISTANCE_ALLOWANCE_METERS;
}

/** The last few trusted fixes. */
export class RecentFixes {
  /** @type {Fix[]} */
  #fixes = [];

  get latest() {
    return this.#fixes.at(-1);
  }

  /** Whether GPS has been running for all of the time that fixes are kept. */
  get isFullyStreamed() {
    return this.#seconds >= KEPT_SECONDS && this.#fixes.length >= this.#seconds / 2;
  }

  /** The speed in a straight line from the oldest fix to the latest. Undefined if they are too close in time. */
  get averageSpeed() {
    if (!this.latest || this.#seconds < KEPT_SECONDS / 2) return undefined;
    return distance(this.#fixes[0], this.latest) / this.#seconds;
  }

  get #seconds() {
    return this.latest ? this.latest.time - this.#fixes[0].time : 0;
  }

  /**
   * Adds a fix, and returns it with a speed from the ground covered if it had none.
   * @param {Fix} reading
   * @returns {Fix}
   */
  add(reading) {
    const fix = { ...reading, speed: reading.speed ?? this.#speedOverGround(reading) };
    this.#fixes.push(fix);
    // The latest of the older fixes is kept, to measure from.
    const olderCount = this.#fixes.filter((earlier) => fix.time - earlier.time > KEPT_SECONDS).length;
    this.#fixes = this.#fixes.slice(Math.max(olderCount - 1, 0)).slice(-MOST_FIXES);
    return fix;
  }

  /**
   * The mean of the speeds in the last few seconds. Undefined unless fixes have come all through them.
   * @param {number} seconds
   */
  meanSpeed(seconds) {
    if (!this.latest) return undefined;
    const now = this.latest.time;
    const recent = this.#fixes.filter((fix) => now - fix.time <= seconds);
    const speeds = recent.flatMap((fix) => fix.speed ?? []);
    // Each fix stands for the second before it.
    if (now - recent[0].time + 1 < seconds || speeds.length < seconds / 2) return undefined;
    return speeds.reduce((sum, speed) => sum + speed) / speeds.length;
  }

  /** @param {Fix} fix */
  #speedOverGround(fix) {
    const base = this.#fixes.findLast((earlier) => {
      const errorMeters = Math.max(earlier.accuracy, fix.accuracy);
      return fix.time - earlier.time >= Math.max(errorMeters * SECONDS_PER_METER_OF_ERROR, 1);
    });
    if (!base || fix.time - base.time > LONGEST_AVERAGING_SECONDS) return undefined;
    return distance(base, fix) / (fix.time - base.time);
  }
}
