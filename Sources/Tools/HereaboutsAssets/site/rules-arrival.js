// Works out which places the reader is at. This is the engine's `ArrivalDetector`, which gives the reasons for the
// numbers. A *stay* is one unbroken period at a place.
import { distance, edgeDistance } from "./rules-geometry.js";
import { STREAMING_SECONDS } from "./rules-travel.js";

/** A fix with no more error than this comes from a GPS that has warmed up. */
export const GOOD_FIX_ERROR_METERS = 15;

// A fix that is within the margin of a place is at it. A small place has a smaller margin, and so has a running GPS.
const MARGIN_METERS = 30;
const FULL_MARGIN_RADIUS_METERS = 100;
const STREAMING_MARGIN_CUT = 1 / 3;

// A rough fix must be deeper inside.
const FORGIVEN_ERROR_METERS = 10;
const PENALTY_PER_METER_OF_ERROR = 1.25;
const WIFI_ERROR_METERS = 65;
const WIFI_PENALTY_METERS = 30;

// Leaving takes more than arriving, so that a position that jitters on the edge makes one stay.
const LEAVING_METERS = 35;
const LEAVING_SECONDS = 20;
const FAR_AWAY_METERS = 500;
const RETURN_SECONDS = 300;

/**
 * @typedef {object} Stay
 * @property {number} start
 * @property {Point} lastPosition
 * @property {number} [outsideSince]
 * @property {boolean} [isSettled] Whether nothing more is to be told on this stay.
 */

/** @typedef {{story: Story, place: Place, key: string, edgeMeters: number}} NearbyPlace */

export class ArrivalDetector {
  /** @type {Map<string, Stay>} */
  #stays = new Map();

  /**
   * Ends and begins stays.
   * @param {Fix} fix
   * @param {Fix | undefined} previous
   * @param {Story[]} stories
   * @returns {(Arrival & {stay: Stay})[]} The places that the fix is at, the one that it is deepest in first.
   */
  observe(fix, previous, stories) {
    const nearby = nearbyPlaces(fix, stories);
    this.#updateStays(fix, new Set(nearby.map(({ key }) => key)));

    const current = [];
    for (const { story, place, key, edgeMeters } of nearby) {
      const margin = MARGIN_METERS * Math.min(place.radius / FULL_MARGIN_RADIUS_METERS, 1);
      const cut = isStreaming(fix, previous) && !this.#stays.has(key) ? STREAMING_MARGIN_CUT * margin : 0;
      if (edgeMeters + cut + penaltyMeters(fix) > margin) continue;

      const stay = this.#stays.get(key) ?? { start: fix.time, lastPosition: fix };
      this.#stays.set(key, stay);
      current.push({ story, place, stay });
    }
    return current;
  }

  /**
   * @param {Fix} fix
   * @param {Set<string>} nearbyKeys
   */
  #updateStays(fix, nearbyKeys) {
    for (const [key, stay] of this.#stays) {
      const secondsOutside = fix.time - (stay.outsideSince ?? fix.time);
      if (nearbyKeys.has(key)) {
        if (secondsOutside > RETURN_SECONDS) this.#stays.delete(key);
        stay.outsideSince = undefined;
        stay.lastPosition = fix;
      } else {
        const isFarAway = distance(stay.lastPosition, fix) - fix.accuracy > FAR_AWAY_METERS;
        if (secondsOutside >= LEAVING_SECONDS || isFarAway) this.#stays.delete(key);
        stay.outsideSince ??= fix.time;
      }
    }
  }
}

/**
 * The places that a fix is not clearly outside, nearest first.
 * @param {Fix} fix
 * @param {Story[]} stories
 */
function nearbyPlaces(fix, stories) {
  const reachMeters = MARGIN_METERS + LEAVING_METERS + fix.accuracy;
  /** @type {NearbyPlace[]} */
  const nearby = [];
  for (const story of stories) {
    for (const place of story.places) {
      const edgeMeters = edgeDistance(place, fix, reachMeters);
      if (edgeMeters < Infinity) nearby.push({ story, place, key: JSON.stringify([story.id, place.id]), edgeMeters });
    }
  }
  return nearby.sort((first, second) => first.edgeMeters - second.edgeMeters);
}

/**
 * @param {Fix} fix
 * @param {Fix | undefined} previous
 */
function isStreaming(fix, previous) {
  if (!previous || fix.time - previous.time > STREAMING_SECONDS) return false;
  return Math.max(fix.accuracy, previous.accuracy) <= GOOD_FIX_ERROR_METERS;
}

/** @param {Fix} fix */
function penaltyMeters({ accuracy }) {
  if (accuracy > WIFI_ERROR_METERS) {
    return WIFI_PENALTY_METERS + PENALTY_PER_METER_OF_ERROR * (accuracy - WIFI_ERROR_METERS);
  }
  return Math.min(PENALTY_PER_METER_OF_ERROR * Math.max(accuracy - FORGIVEN_ERROR_METERS, 0), WIFI_PENALTY_METERS);
}
