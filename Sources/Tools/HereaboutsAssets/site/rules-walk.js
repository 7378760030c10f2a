// How a walk begins, and when it ends by itself. This is the engine's `Walk`, which gives the reasons for the numbers.
import { GOOD_FIX_ERROR_METERS } from "./rules-arrival.js";
import { leastMetersMoved } from "./rules-geometry.js";

const WARM_UP_SECONDS = 10;
const TIME_LIMIT_SECONDS = 2 * 3600;
const SAME_SPOT_METERS = 40;
const LONGEST_STOP_SECONDS = 600;
const LEAST_RIDE_SECONDS = 90;
const LEAST_RIDE_METERS = 300;

/**
 * Whether to ignore a poor fix at the start of a walk, since a good one is probably seconds away.
 * @param {Fix} fix
 * @param {number} start
 */
export function isWarmingUp(fix, start) {
  return fix.time - start < WARM_UP_SECONDS && fix.accuracy > GOOD_FIX_ERROR_METERS;
}

/** Watches for the end of a walk that the reader has forgotten. */
export class EndWatcher {
  #start;
  /** @type {Fix | undefined} */
  #firstFixAtSpot;
  /** @type {Fix | undefined} */
  #firstFixOfRide;

  /** @param {number} start When the walk began, in seconds since 1970. */
  constructor(start) {
    this.#start = start;
  }

  /**
   * Why the walk is over by a time, if it is. Ask this before a fix is judged.
   * @param {number} time
   * @returns {WalkEnding | undefined}
   */
  endingBy(time) {
    const timeLimit = this.#start + TIME_LIMIT_SECONDS;
    const stillnessLimit = (this.#firstFixAtSpot?.time ?? this.#start) + LONGEST_STOP_SECONDS;
    if (time < Math.min(timeLimit, stillnessLimit)) return undefined;
    return timeLimit <= stillnessLimit ? "time_limit" : "stillness";
  }

  /**
   * Takes a trusted fix, and says whether the reader has ridden away.
   * @param {Fix} fix
   * @param {Travel} travel
   * @returns {WalkEnding | undefined}
   */
  advance(fix, travel) {
    const metersFromSpot = this.#firstFixAtSpot ? leastMetersMoved(this.#firstFixAtSpot, fix) : Infinity;
    if (metersFromSpot > SAME_SPOT_METERS) this.#firstFixAtSpot = fix;

    if (travel === "in_vehicle") this.#firstFixOfRide ??= fix;
    else if (travel !== "unsure") this.#firstFixOfRide = undefined;
    if (!this.#firstFixOfRide) return undefined;

    const hasLasted = fix.time - this.#firstFixOfRide.time >= LEAST_RIDE_SECONDS;
    return hasLasted && leastMetersMoved(this.#firstFixOfRide, fix) >= LEAST_RIDE_METERS ? "ride" : undefined;
  }
}
