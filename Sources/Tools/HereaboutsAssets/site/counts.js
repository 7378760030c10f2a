// Tells the paper how often its stories are viewed and arrived at. A report has only the stories' ids: no id of the
// reader, cookie, time or position.
import { MINUTE_MS } from "../editor/timers.js";
import { page, siteAddress } from "./page.js";
import { load, save } from "./storage.js";

const UNSENT_ARRIVALS = "unsent-arrivals";
/** The time before which they are not sent. */
const ARRIVALS_DUE = "arrivals-due";
/** Arrivals wait for a random time between these after the last one, by when the reader may be anywhere in town. */
const SHORTEST_WAIT_MS = 10 * MINUTE_MS;
const LONGEST_WAIT_MS = 30 * MINUTE_MS;
/** Each tab holds this lock while it follows the reader. */
export const FOLLOWING_LOCK = siteAddress("following");
/** The server takes no more in one report. */
const MOST_IDS = 100;

/** @param {string} storyId */
export async function countView(storyId) {
  await report({ views: [storyId] });
}

/**
 * Notes an arrival for later. Sending it now would show where the reader is.
 * @param {string} storyId
 */
export function noteArrival(storyId) {
  const ids = new Set([...(load(UNSENT_ARRIVALS) ?? []), storyId]);
  save(UNSENT_ARRIVALS, [...ids].slice(-MOST_IDS));
  save(ARRIVALS_DUE, Date.now() + SHORTEST_WAIT_MS + Math.random() * (LONGEST_WAIT_MS - SHORTEST_WAIT_MS));
}

/** Reports the arrivals once they are due and no tab is following the reader. If the page is closed first, a later one does. */
export function sendArrivalsOnceOver() {
  if (load(UNSENT_ARRIVALS) === undefined) return;
  if (navigator.locks) navigator.locks.request(FOLLOWING_LOCK, sendArrivalsIfDue).catch(() => undefined);
  else sendArrivalsIfDue();
}

/** The ids are sorted, so that they do not give the route. */
async function sendArrivalsIfDue() {
  const waitMs = (load(ARRIVALS_DUE) ?? 0) - Date.now();
  if (waitMs > 0) {
    setTimeout(sendArrivalsOnceOver, Math.min(waitMs, LONGEST_WAIT_MS));
    return;
  }
  /** @type {string[]} */
  const ids = load(UNSENT_ARRIVALS) ?? [];
  if (ids.length > 0 && (await report({ arrivals: ids.toSorted() }))) save(UNSENT_ARRIVALS, undefined);
}

/**
 * @param {object} counts
 * @returns {Promise<boolean>} False if the report should be sent again later.
 */
async function report(counts) {
  if (!page.site.takes_counts) return true;
  /** @type {RequestInit} */
  const options = { method: "POST", body: JSON.stringify(counts), credentials: "omit", referrerPolicy: "no-referrer" };
  try {
    return (await fetch(siteAddress("v1/site-counts"), options)).ok;
  } catch {
    return false;
  }
}
