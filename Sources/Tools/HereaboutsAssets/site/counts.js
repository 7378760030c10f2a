// Tells the paper how often its stories are viewed and arrived at. A report has only the stories' ids: no id of the
// reader, cookie, time or position.
import { page, siteAddress } from "./page.js";
import { load, save } from "./storage.js";

const UNSENT_ARRIVALS = "unsent-arrivals";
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
}

/** Call this once a walk or a tour is over. The ids are sorted, so that they do not give the route. */
export async function sendArrivals() {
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
