// Works out how the reader is travelling, from fixes alone. This is the engine's `TravelEstimator` on a phone that has
// no Core Motion, and the reasons for the numbers are there. Speeds are in metres a second.
//
// A *ride* is in a vehicle or on a bicycle. The *slow stretch* is the run of accurate fixes since the last sign of one.
import { RecentFixes } from "./rules-fixes.js";
import { distance, leastMetersMoved } from "./rules-geometry.js";

/** Fixes that are at most this far apart come from a running GPS. */
export const STREAMING_SECONDS = 2;

// The signs of a ride.
const TOP_SPEED_ON_FOOT = 2.5;
const RIDE_GOES_ON_SPEED = 1.7;
export const RECENT_RIDE_SECONDS = 600;
const UNEXPLAINED_ALLOWANCE_METERS = 20;
const RECENT_FIX_SECONDS = 20;
const GREATEST_SMOOTHING = 1;
const TOP_BURST_SPEED = 5;
const ESTABLISHED_WALK_SECONDS = 100;
const WALKING_AVERAGES = { least: 0.5, most: 1.9 };

// The slow stretch.
const WORST_STRETCH_ACCURACY_METERS = 100;
const SPOT_RADIUS_METERS = 25;
const LONG_GAP_SECONDS = 420;
const STAYED_PUT_METERS = 40;
const STROLLING_SPEEDS = { least: 0.4, most: 0.6 };

// The signs of walking.
const SECONDS_TO_SHOW_WALKING = 12;
export const SECONDS_TO_SHOW_WALKING_AFTER_RIDE = 70;
const SLOWEST_WALKING_SPEED = 0.5;
const SUFFICIENT_PROGRESS_METERS = 40;
const RELIABLE_SPEED_ERROR_METERS = 20;
const PACE_SECONDS = 8;
const PACES = { least: 0.6, most: 2.1 };
const SLOW_PACES = { least: 0.35, most: 0.8 };
const CLOSE_FIXES_SECONDS = 40;
const GREATEST_SPEED_DIFFERENCE = 0.6;
const TOP_STILL_SPEED = 0.9;

// The signs of standing still. After a ride, that must outlast any red light.
const STOPPED_SECONDS = 120;
const PARKED_SECONDS = 240;

/** @typedef {{firstFix: Fix, firstFixAtSpot: Fix}} SlowStretch */

export class TravelEstimator {
  #recentFixes = new RecentFixes();
  /** @type {SlowStretch | undefined} */
  #stretch;

  /** @param {number} [lastRideTime] The time of the latest sign of a ride. */
  constructor(lastRideTime) {
    this.lastRideTime = lastRideTime;
  }

  /**
   * @param {Fix} reading A trusted fix.
   * @returns {Travel}
   */
  estimate(reading) {
    const previous = this.#recentFixes.latest;
    const fix = this.#recentFixes.add(reading);
    const hasOwnSpeed = reading.speed !== undefined;
    if (this.#isTooFar(fix, previous) || this.#isTooFast(fix, previous, hasOwnSpeed)) this.lastRideTime = fix.time;
    this.#stretch = this.#extendedStretch(fix, previous);
    return this.#conclusion(fix, previous) ?? (this.lastRideTime === undefined ? "unsure" : "in_vehicle");
  }

  /** @param {Fix} fix */
  #secondsSinceRide(fix) {
    return fix.time - (this.lastRideTime ?? -Infinity);
  }

  /**
   * @param {Fix} fix
   * @param {Fix | undefined} previous
   */
  #isTooFar(fix, previous) {
    if (!previous) return false;
    const meters = leastMetersMoved(previous, fix);
    const topSpeed = this.#secondsSinceRide(fix) < RECENT_RIDE_SECONDS ? RIDE_GOES_ON_SPEED : TOP_SPEED_ON_FOOT;
    return meters > UNEXPLAINED_ALLOWANCE_METERS && meters > topSpeed * (fix.time - previous.time);
  }

  /**
   * @param {Fix} fix
   * @param {Fix | undefined} previous
   * @param {boolean} hasOwnSpeed
   */
  #isTooFast(fix, previous, hasOwnSpeed) {
    const seconds = fix.time - (previous?.time ?? -Infinity);
    const previousSpeed = seconds <= RECENT_FIX_SECONDS ? previous?.speed : undefined;
    // One average over the ground is no sign of the present speed.
    if (fix.speed === undefined || (!hasOwnSpeed && previousSpeed === undefined)) return false;

    const smoothed = Math.max((fix.speed + (previousSpeed ?? fix.speed)) / 2, fix.speed - GREATEST_SMOOTHING);
    const speed = seconds <= STREAMING_SECONDS ? smoothed : fix.speed;
    if (speed <= TOP_SPEED_ON_FOOT) return false;

    // Among tall buildings, a walker's fixes show bursts of speed.
    const hasWalkedLong = fix.time - (this.#stretch?.firstFix.time ?? Infinity) > ESTABLISHED_WALK_SECONDS;
    const isBurst = speed < TOP_BURST_SPEED && hasWalkedLong;
    return !(isBurst && isWithin(this.#recentFixes.averageSpeed, WALKING_AVERAGES));
  }

  /**
   * @param {Fix} fix
   * @param {Fix | undefined} previous
   * @returns {SlowStretch | undefined}
   */
  #extendedStretch(fix, previous) {
    if (fix.accuracy > WORST_STRETCH_ACCURACY_METERS) return undefined;
    const stretch = this.#stretch;
    if (!previous || !stretch || (this.lastRideTime ?? -Infinity) >= stretch.firstFix.time) {
      return { firstFix: fix, firstFixAtSpot: fix };
    }
    const hasLeftSpot = leastMetersMoved(stretch.firstFixAtSpot, fix) > SPOT_RADIUS_METERS;
    return {
      firstFix: mayHideRide(previous, fix) ? fix : stretch.firstFix,
      firstFixAtSpot: hasLeftSpot ? fix : stretch.firstFixAtSpot,
    };
  }

  /**
   * @param {Fix} fix
   * @param {Fix | undefined} previous
   * @returns {Travel | undefined} Undefined if the fixes show nothing either way.
   */
  #conclusion(fix, previous) {
    if (!this.#stretch || this.#secondsSinceRide(fix) < SECONDS_TO_SHOW_WALKING_AFTER_RIDE) return undefined;

    if (previous && this.#hasKeptWalkingPace(fix, this.#stretch)) {
      const isStreaming = fix.time - previous.time <= STREAMING_SECONDS;
      const isWalking = isStreaming ? this.#hasWalkersPace() : speedsFitDistance(previous, fix);
      return isWalking ? "on_foot" : "unsure";
    }
    const neededSeconds = this.lastRideTime === undefined ? STOPPED_SECONDS : PARKED_SECONDS;
    const hasStayed = fix.time - this.#stretch.firstFixAtSpot.time >= neededSeconds;
    return hasStayed && this.#secondsSinceRide(fix) >= PARKED_SECONDS ? "still" : undefined;
  }

  /**
   * @param {Fix} fix
   * @param {SlowStretch} stretch
   */
  #hasKeptWalkingPace(fix, { firstFix }) {
    if (!isWithin(fix.speed, { least: SLOWEST_WALKING_SPEED, most: TOP_SPEED_ON_FOOT })) return false;
    if (fix.accuracy > RELIABLE_SPEED_ERROR_METERS) return false;

    const rodeRecently = this.#secondsSinceRide(fix) < RECENT_RIDE_SECONDS;
    const seconds = fix.time - firstFix.time;
    if (seconds < (rodeRecently ? SECONDS_TO_SHOW_WALKING_AFTER_RIDE : SECONDS_TO_SHOW_WALKING)) return false;
    return distance(firstFix, fix) >= Math.min(SLOWEST_WALKING_SPEED * seconds, SUFFICIENT_PROGRESS_METERS);
  }

  #hasWalkersPace() {
    if (isWithin(this.#recentFixes.meanSpeed(PACE_SECONDS), PACES)) return true;
    // A slow walker's speeds are lost in their noise, but the ground covered shows.
    return this.#recentFixes.isFullyStreamed && isWithin(this.#recentFixes.averageSpeed, SLOW_PACES);
  }
}

/**
 * Over a long gap, a drive and a wait can average out at a walker's pace.
 * @param {Fix} previous
 * @param {Fix} fix
 */
function mayHideRide(previous, fix) {
  const seconds = fix.time - previous.time;
  const meters = leastMetersMoved(previous, fix);
  return seconds > LONG_GAP_SECONDS && meters > STAYED_PUT_METERS && !isWithin(meters / seconds, STROLLING_SPEEDS);
}

/**
 * A car that is caught at two red lights may average a walker's pace, but its fixes report almost no speed.
 * @param {Fix} previous
 * @param {Fix} fix
 */
function speedsFitDistance(previous, fix) {
  const seconds = fix.time - previous.time;
  const averageSpeed = distance(previous, fix) / seconds;
  if (Math.min(previous.speed ?? 0, averageSpeed) < SLOWEST_WALKING_SPEED) return false;
  if (seconds <= CLOSE_FIXES_SECONDS) return true;

  const speed = fix.speed ?? 0;
  return speed >= TOP_STILL_SPEED && Math.abs(averageSpeed - speed) <= GREATEST_SPEED_DIFFERENCE;
}

/**
 * @param {number | undefined} speed
 * @param {{least: number, most: number}} range
 */
function isWithin(speed, { least, most }) {
  return speed !== undefined && least <= speed && speed <= most;
}
