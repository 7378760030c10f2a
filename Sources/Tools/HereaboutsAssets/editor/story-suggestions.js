// The places that a story's words name, listed on its page as the editor writes. One click adds one to the story.
import { api } from "./api.js";
import { h, setChildren } from "./dom.js";
import { row, stack } from "./layout.js";
import { hasLocalMap, openStreetMapCredit } from "./place-names.js";
import { suggestionButton } from "./suggestions.js";
import { asSentence } from "./text.js";
import { debounce } from "./timers.js";
import { button, small } from "./widgets.js";

/** How long typing must pause before the server is asked. */
const TYPING_PAUSE_MS = 600;

/** Centres that differ by less than this, which is about ten metres, are the same place. */
const SAME_PLACE_DEGREES = 0.0001;

/** Asks the server for suggestions, and lists those that the story does not have yet. */
export class StorySuggestions {
  #options;
  /** @type {Suggestion[]} */
  #suggestions = [];
  /** The title and the blurb that were last sent, as JSON. */
  #lastText = "";
  /** What to say if there is nothing to list. It is empty unless the editor pressed the button. */
  #message = "";
  #list = stack();
  #refreshSoon;

  /**
   * @param {object} options
   * @param {string} options.storyId "" for a new story.
   * @param {Place[]} options.places The story's places, as they are being edited.
   * @param {AbortSignal} options.signal
   * @param {() => FormValues} options.readStory
   * @param {(place: Place) => void} options.onAdd
   */
  constructor(options) {
    this.#options = options;
    this.#refreshSoon = debounce(TYPING_PAUSE_MS, options.signal, () => this.refresh());
    const askButton = button("Suggest places", () => this.refresh({ isAsked: true }));
    this.element = h(
      "div",
      { class: "stack", role: "group", "aria-label": "Suggested places" },
      this.#list,
      row(askButton),
    );
    this.element.hidden = !hasLocalMap();
    this.#render();
  }

  /** Call this after any edit of the story. The server is asked only if its words have changed. */
  noteEdit() {
    this.#render();
    if (JSON.stringify(this.#words()) !== this.#lastText) this.#refreshSoon();
  }

  /** @param {{isAsked?: boolean}} [options] Only an editor who has asked is told of a failure or an empty result. */
  async refresh({ isAsked = false } = {}) {
    if (!hasLocalMap()) return;
    const words = this.#words();
    const text = JSON.stringify(words);
    this.#lastText = text;
    const { suggestions, message } = await fetchSuggestions({ ...words, story: this.#options.storyId });
    // The editor has typed on, and a later request is under way.
    if (text !== this.#lastText) return;
    this.#suggestions = suggestions;
    this.#message = isAsked ? message : "";
    this.#render();
  }

  #words() {
    const { title, blurb } = this.#options.readStory();
    return { title, text: blurb };
  }

  #render() {
    const { places, onAdd } = this.#options;
    const unused = this.#suggestions.filter((suggestion) => !places.some((place) => isSamePlace(place, suggestion)));
    const buttons = unused.map((suggestion) => {
      const { lat, lon, radius, polygons } = suggestion;
      return suggestionButton(suggestion, "Add", () => onAdd({ lat, lon, radius, polygons }));
    });
    setChildren(
      this.#list,
      buttons.length > 0 ? [buttons, openStreetMapCredit()] : this.#message && small(this.#message),
    );
    this.#list.hidden = this.#list.children.length === 0;
  }
}

/**
 * @param {object} body
 * @returns {Promise<{suggestions: Suggestion[], message: string}>} The message says why there may be nothing to list.
 */
async function fetchSuggestions(body) {
  try {
    const { has_map: hasMap, suggestions } = await api.post("/suggest", body);
    return {
      suggestions,
      message: hasMap ? "No other place was found." : "An admin must add a map first, in Settings.",
    };
  } catch (/** @type {any} */ error) {
    return { suggestions: [], message: asSentence(error.message) };
  }
}

/**
 * @param {Point} first
 * @param {Point} second
 */
function isSamePlace(first, second) {
  return Math.abs(first.lat - second.lat) < SAME_PLACE_DEGREES && Math.abs(first.lon - second.lon) < SAME_PLACE_DEGREES;
}
