// The page's side of working with no signal. Only pages store anything: service-worker.js serves what they have stored.
import { h } from "../editor/dom.js";
import { SECOND_MS, sleep } from "../editor/timers.js";
import { isEmbedded, language, page, say, siteAddress } from "./page.js";

// service-worker.js repeats these two, since it can import nothing. An address follows each in the name of a cache.
const TOUR_CACHE_PREFIX = "hereabouts tour ";
const OFFLINE_CACHE_PREFIX = "hereabouts offline ";
/** Starting a further tour drops the one that was saved first. */
const MOST_SAVED_TOURS = 5;
/** A worker that a browser has blocked never becomes ready. */
const LONGEST_INSTALL_MS = 10 * SECOND_MS;
export const GONE_STATUSES = [404, 410];
/** The offline page can fetch no style sheet. */
const OFFLINE_STYLE = `:root { color-scheme: light dark; background: Canvas; font: 1.1rem/1.5 system-ui, sans-serif }
  main { max-width: 34rem; margin: 3rem auto; padding: 0 1rem }
  h1, h2 { font-family: Georgia, serif } li { margin: .75rem 0 }`;

/**
 * Lets the site be installed, and answer when there is no signal.
 * @returns {Promise<boolean>} False if the browser has no service workers or refuses this one, as in a private window.
 */
export async function registerServiceWorker() {
  if (isEmbedded) return false;
  try {
    await saveOfflinePage();
    await navigator.serviceWorker.register(siteAddress("service-worker.js"));
    const worker = await Promise.race([navigator.serviceWorker.ready, sleep(LONGEST_INSTALL_MS)]);
    return worker !== undefined;
  } catch {
    // With no signal, a worker that is already at work cannot be registered again.
    return Boolean(navigator.serviceWorker?.controller);
  }
}

/**
 * Opens the cache of the tour whose page is at an address.
 * @param {string} address
 * @returns {Promise<Cache | undefined>} Undefined if the browser refuses storage.
 */
export async function openTourCache(address) {
  try {
    const others = (await savedTourAddresses()).filter((saved) => saved !== address);
    for (const oldest of others.slice(0, 1 - MOST_SAVED_TOURS)) await caches.delete(TOUR_CACHE_PREFIX + oldest);
    return await caches.open(TOUR_CACHE_PREFIX + address);
  } catch {
    return undefined;
  }
}

/** Asks after each saved tour, and drops those that are no longer public. With no signal, they all stay. */
export async function dropWithdrawnTours() {
  try {
    for (const address of await savedTourAddresses()) {
      const response = await fetch(address, { method: "HEAD", cache: "no-cache", credentials: "omit" });
      if (GONE_STATUSES.includes(response.status)) await caches.delete(TOUR_CACHE_PREFIX + address);
    }
  } catch {
    // There is no signal, or the browser refuses storage.
  }
}

/** Oldest first. Two sites may share a host, under different paths. */
async function savedTourAddresses() {
  const names = (await caches.keys()).filter((name) => name.startsWith(TOUR_CACHE_PREFIX + siteAddress("stories/")));
  return names.map((name) => name.slice(TOUR_CACHE_PREFIX.length));
}

/** Writes the page that is shown with no signal. It is in the site's language, and leads to the saved tours. */
async function saveOfflinePage() {
  const links = [];
  for (const address of await savedTourAddresses()) {
    const saved = await caches.match(address, { cacheName: TOUR_CACHE_PREFIX + address, ignoreVary: true });
    const title = saved && new DOMParser().parseFromString(await saved.text(), "text/html").title;
    if (title) links.push(h("li", {}, h("a", { href: address }, title)));
  }
  const head = h(
    "head",
    {},
    h("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    h("title", {}, page.site.name || say("walk.offline.title")),
    h("style", {}, OFFLINE_STYLE),
  );
  const main = h(
    "main",
    {},
    h("h1", {}, say("walk.offline.title")),
    h("p", {}, say("walk.offline.text"), " ", h("a", { href: "" }, say("walk.offline.retry"))),
    links.length > 0 && [h("h2", {}, say("walk.offline.tours")), h("ul", {}, links)],
  );
  const markup = `<!doctype html>${h("html", { lang: language }, head, h("body", {}, main)).outerHTML}`;

  const cache = await caches.open(OFFLINE_CACHE_PREFIX + siteAddress(""));
  const headers = { "Content-Type": "text/html; charset=utf-8" };
  await cache.put(siteAddress("offline"), new Response(markup, { headers }));
}
