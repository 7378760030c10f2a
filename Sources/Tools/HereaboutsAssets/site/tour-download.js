// Fetches all that a tour needs when it starts, in a fixed order. The tour then plays from those copies, so it needs no
// signal, and no request shows which stop the reader has reached.
import { GONE_STATUSES, openTourCache, registerServiceWorker } from "./offline.js";
import { page, siteAddress } from "./page.js";

const PAGE_ADDRESS = location.origin + location.pathname;
const STORY_AS_LOADED = JSON.stringify(page.story);

export class TourDownload {
  #cache = openTourCache(PAGE_ADDRESS);
  #reusesSaved;
  /** @type {Set<string>} */
  #wanted = new Set();
  #isAllFetched = true;
  #isAllSaved = true;
  /**
   * The address of the copy of each photo and recording, by its path.
   * @type {Map<string, Promise<string | undefined>>}
   */
  #copies = new Map();
  /** @type {Promise<unknown>} */
  #lastInTurn;

  /**
   * @param {string[]} paths The photos and recordings, in the order of their stops.
   * @param {{reusesSaved: boolean}} options Whether those that an earlier start saved will do.
   */
  constructor(paths, { reusesSaved }) {
    this.#reusesSaved = reusesSaved;
    this.#lastInTurn = Promise.all(filesOfPage().map((address) => this.#fetchAndSave(address)));
    for (const path of new Set(paths)) {
      const copy = this.#lastInTurn.then(() => this.copy(siteAddress(path)));
      this.#copies.set(path, copy);
      this.#lastInTurn = copy;
    }
  }

  /**
   * The address of the copy of a photo or a recording, once it has come. Undefined if it could not be fetched.
   * @param {string} path
   */
  async copyOf(path) {
    return this.#copies.get(path);
  }

  /**
   * Fetches and saves a further file, and gives the address of its copy.
   * @param {string} address
   */
  async copy(address) {
    this.#wanted.add(address);
    const file = (this.#reusesSaved && (await this.#saved(address))) || (await this.#fetchAndSave(address));
    return file && URL.createObjectURL(file);
  }

  /**
   * Waits for the files, and drops any that an earlier version of the tour left.
   * @param {Promise<unknown>} streetsLoaded
   * @returns {Promise<"saved" | "unsaved" | "incomplete">} "unsaved" copies last only as long as the page.
   */
  async finish(streetsLoaded) {
    await Promise.all([this.#lastInTurn, streetsLoaded]);
    const hasWorker = await registerServiceWorker();
    if (!this.#isAllFetched) return "incomplete";

    const cache = await this.#cache;
    for (const request of (await cache?.keys()) ?? []) {
      if (!this.#wanted.has(request.url)) await cache?.delete(request);
    }
    return hasWorker && cache && this.#isAllSaved ? "saved" : "unsaved";
  }

  /** @param {string} address */
  async #fetchAndSave(address) {
    this.#wanted.add(address);
    const file = await fetchFile(address);
    if (!file) {
      const saved = await this.#saved(address);
      if (!saved) this.#isAllFetched = false;
      return saved;
    }
    try {
      await (await this.#cache)?.put(address, new Response(file.body, { headers: file.headers }));
    } catch {
      // The phone is full.
      this.#isAllSaved = false;
    }
    return file.body;
  }

  /** @param {string} address */
  async #saved(address) {
    const cache = await this.#cache;
    return (await cache?.match(address))?.blob();
  }
}

/**
 * Whether the tour has been corrected or withdrawn since this page was written. If it has been withdrawn, the service
 * worker drops the saved one.
 */
export async function hasTourChanged() {
  const response = await fetch(PAGE_ADDRESS, { cache: "no-cache", credentials: "omit" }).catch(() => undefined);
  if (!response?.ok) return response !== undefined && GONE_STATUSES.includes(response.status);

  const latestPage = new DOMParser().parseFromString(await response.text(), "text/html");
  // A Wi-Fi network's sign-in page has no such data.
  const data = latestPage.getElementById("page-data")?.textContent;
  return Boolean(data) && JSON.stringify(JSON.parse(data ?? "").story) !== STORY_AS_LOADED;
}

/** The page, with its scripts, words, styles and logo. */
function filesOfPage() {
  const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
  const assets = loaded.filter((address) => address.startsWith(siteAddress("assets/")));
  const styles = [...document.styleSheets].flatMap(({ href }) => href ?? []);
  const logos = [...document.images].filter((image) => image.closest("header")).map(({ src }) => src);
  return [PAGE_ADDRESS, ...new Set([...assets, ...styles, ...logos].sort())];
}

/**
 * @param {string} address
 * @returns {Promise<{body: Blob, headers: Headers} | undefined>} Undefined if it cannot be had.
 */
async function fetchFile(address) {
  try {
    const response = await fetch(address, { credentials: "omit" });
    if (!response.ok) return undefined;
    // The body has been unzipped, so the headers that describe its packing are no longer true.
    const headers = new Headers(response.headers);
    for (const name of ["Content-Encoding", "Content-Length", "Vary"]) headers.delete(name);
    return { body: await response.blob(), headers };
  } catch {
    return undefined;
  }
}
