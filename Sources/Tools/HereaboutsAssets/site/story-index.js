// Every public story, in brief. It is downloaded whole and searched here, so no request shows what a reader looks for.
import { SECOND_MS } from "../editor/timers.js";
import { fetchJSON, siteAddress } from "./page.js";
import { fold, wordsOf } from "./text-search.js";

/** Tours are chosen as a topic is, by this name, which no folded topic can have. */
export const TOURS = "TOURS";

/** Holds the stories in the order of the front page. */
export class StoryIndex {
  /** @type {Brief[]} */
  #stories = [];
  /** @type {string[]} */
  topics = [];
  #hasAllBlurbs = true;
  /** The index as it was last downloaded, by which a change is noticed. */
  #downloadedText = "";
  /**
   * The folded text of each story that has been searched.
   * @type {Map<Brief, string>}
   */
  #searchTexts = new Map();

  get isLoaded() {
    return this.#downloadedText !== "";
  }

  get hasTours() {
    return this.#stories.some((story) => story.tour);
  }

  /** @returns {Promise<boolean>} Whether the stories have changed. */
  async load() {
    // With "no-cache" the browser asks each time, and is sent the file only if it has changed.
    const response = await fetch(siteAddress("site/index.json"), { cache: "no-cache", credentials: "omit" });
    if (!response.ok) throw new Error(`the server answered with the status ${response.status}`);
    const text = await response.text();
    if (text === this.#downloadedText) return false;

    const index = JSON.parse(text);
    this.#downloadedText = text;
    this.#stories = index.stories;
    this.topics = index.topics;
    this.#hasAllBlurbs = index.has_all_blurbs;
    this.#searchTexts.clear();
    return true;
  }

  /**
   * Fetches the blurbs that a large index leaves out.
   * @returns {Promise<boolean>} Whether any were added.
   */
  async loadAllBlurbs() {
    if (this.#hasAllBlurbs) return false;
    this.#hasAllBlurbs = true;
    try {
      /** @type {Map<string, string>} */
      const blurbsById = new Map(Object.entries(await fetchJSON("site/blurbs.json")));
      for (const story of this.#stories) story.blurb ??= blurbsById.get(story.id);
      this.#searchTexts.clear();
      return true;
    } catch {
      // Titles and topics can still be searched, and the next search tries again.
      this.#hasAllBlurbs = false;
      return false;
    }
  }

  /**
   * The stories that have not ended, and that have a topic and every word of a query.
   * @param {{topic?: string, query?: string}} filter
   */
  matching({ topic, query = "" }) {
    const nowSeconds = Date.now() / SECOND_MS;
    const words = wordsOf(query);
    const hasTopic = this.#topicTest(topic);
    return this.#stories.filter((story) => {
      const hasEnded = story.end !== undefined && story.end <= nowSeconds;
      return !hasEnded && hasTopic(story) && words.every((word) => this.#searchText(story).includes(word));
    });
  }

  /**
   * @param {string | undefined} topic
   * @returns {(story: Brief) => boolean}
   */
  #topicTest(topic) {
    if (topic === undefined) return () => true;
    if (topic === TOURS) return (story) => story.tour === true;

    const allSpellings = new Set(this.#stories.flatMap((story) => story.topics ?? []));
    const spellings = new Set([...allSpellings].filter((spelling) => fold(spelling) === fold(topic)));
    return (story) => story.topics?.some((spelling) => spellings.has(spelling)) ?? false;
  }

  /** @param {Brief} story */
  #searchText(story) {
    let text = this.#searchTexts.get(story);
    if (text === undefined) {
      text = fold([story.title, story.blurb, ...(story.topics ?? [])].join(" ")).replace(/['’]/g, "");
      this.#searchTexts.set(story, text);
    }
    return text;
  }
}
