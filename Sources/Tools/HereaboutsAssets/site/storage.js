// Keeps small values in the browser. They never leave it.
//
// A browser may refuse storage, as it does in a sandboxed frame or when it is full. The site then works without.
import { siteAddress } from "./page.js";

/**
 * Undefined if nothing is stored under the name.
 * @param {string} name
 * @returns {any}
 */
export function load(name) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(name)) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} name
 * @param {unknown} value Undefined removes what is stored.
 */
export function save(name, value) {
  try {
    if (value === undefined) localStorage.removeItem(keyOf(name));
    else localStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {
    // The value lasts only as long as the page.
  }
}

/**
 * Two sites may share a host, under different paths.
 * @param {string} name
 */
function keyOf(name) {
  return siteAddress(name);
}
