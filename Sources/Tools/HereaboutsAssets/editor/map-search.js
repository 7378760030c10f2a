// A map with a toolbar over it. The toolbar's first item is a box that finds an address or coordinates.
import { api } from "./api.js";
import { h, setChildren } from "./dom.js";
import { input } from "./fields.js";
import { toBounds } from "./geometry.js";
import { row } from "./layout.js";
import { createMap, fitToPlaces } from "./map.js";
import { hasLocalMap, openStreetMapCredit } from "./place-names.js";
import { session } from "./session.js";
import { asSentence } from "./text.js";
import { debounce } from "./timers.js";
import { button, softText } from "./widgets.js";

/** The local map is asked for suggestions once this much has been typed, and the typing has paused for this long. */
const SHORTEST_QUERY = 2;
const TYPING_PAUSE_MS = 150;

/**
 * Makes a map with a search box. A page may add buttons of its own to the toolbar.
 * @param {HTMLElement} holder It must be in the document already.
 * @param {AbortSignal} signal The map is removed when this fires.
 * @param {(found: Candidate) => void} [onFound] Called after the map has moved to a result, which is a position with a
 *   label.
 * @returns {{map: LeafletMap, toolbar: HTMLElement, searchInput: HTMLInputElement}}
 */
export function createSearchableMap(holder, signal, onFound) {
  const map = createMap(holder, session.site, signal);
  // With no home area and no earlier view, a map opens on the whole world.
  const extent = session.site.map_extent;
  if (extent && map.getZoom() === map.getMinZoom()) map.fitBounds(toBounds(extent), { animate: false });

  const searchBox = new SearchBox(signal, (found) => {
    fitToPlaces(map, [found]);
    onFound?.(found);
  });
  const toolbar = h("div", { class: "map-tools row" }, searchBox.element);
  holder.append(toolbar);
  return { map, toolbar, searchInput: searchBox.input };
}

/**
 * A search box with its results. The local map suggests places as one types. The geocoder is asked only on Enter or
 * Find, since it may be Nominatim, whose policy forbids searching as one types.
 */
class SearchBox {
  // The field has no name, so that a form round the map does not submit it, and it starts empty.
  input = input("", "", {
    type: "search",
    class: "grow",
    autocomplete: "off",
    placeholder: "Address or coordinates",
    "aria-label": "Find an address or coordinates",
  });
  #results = h("div", { class: "results", "aria-live": "polite" });
  #onChoose;
  /** Whether suggestions are wanted. They are not once the person has searched or chosen, until they type again. */
  #isTyping = false;

  /**
   * @param {AbortSignal} signal
   * @param {(found: Candidate) => void} onChoose
   */
  constructor(signal, onChoose) {
    this.#onChoose = onChoose;
    const suggestSoon = debounce(TYPING_PAUSE_MS, signal, () => this.#suggest());
    this.input.addEventListener("input", () => {
      this.#isTyping = hasLocalMap() && this.input.value.trim().length >= SHORTEST_QUERY;
      if (this.#isTyping) {
        suggestSoon();
      } else {
        this.#clearResults();
      }
    });
    this.input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      // The map may be inside a form, which Enter would submit.
      event.preventDefault();
      this.#search();
    });
    const findButton = button("Find", () => this.#search());
    this.element = h("div", { class: "map-search" }, row(this.input, findButton), this.#results);
    this.element.addEventListener("keydown", (event) => this.#moveThroughResults(event));
  }

  /**
   * The up and down arrows move between the box and its results, and Escape closes them.
   * @param {KeyboardEvent} event
   */
  #moveThroughResults(event) {
    const stops = [this.input, ...this.#results.querySelectorAll("button")];
    if (stops.length === 1 || !["ArrowDown", "ArrowUp", "Escape"].includes(event.key)) return;
    event.preventDefault();
    // The page may have a use of its own for these keys.
    event.stopPropagation();
    if (event.key === "Escape") {
      this.#clearResults();
      this.input.focus();
      return;
    }
    const index = stops.findIndex((stop) => stop === event.target);
    stops[index + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  }

  async #suggest() {
    const query = this.input.value;
    if (!this.#isTyping) return;
    // A failure is not shown, since the person has asked for nothing yet.
    const { candidates } = await api.post("/search/complete", { query }).catch(() => ({ candidates: [] }));
    if (!this.#isTyping || query !== this.input.value) return;
    setChildren(this.#results, this.#buttonsFor(candidates), candidates.length > 0 && openStreetMapCredit());
  }

  async #search() {
    this.#isTyping = false;
    setChildren(this.#results, softText("Searching…"));
    try {
      const { candidates } = await api.post("/search", { query: this.input.value });
      this.#showResults(candidates);
    } catch (/** @type {any} */ error) {
      setChildren(this.#results, h("p", { class: "fault" }, asSentence(error.message)));
    }
  }

  /** @param {Candidate[]} candidates */
  #showResults(candidates) {
    if (candidates.length === 0) {
      setChildren(this.#results, h("p", {}, "Nothing was found. Try adding the town."));
    } else if (candidates.length === 1) {
      this.#choose(candidates[0]);
    } else {
      const buttons = this.#buttonsFor(candidates);
      setChildren(this.#results, buttons);
      buttons[0].focus();
    }
  }

  /** @param {Candidate[]} candidates */
  #buttonsFor(candidates) {
    return candidates.map((candidate) => button(candidate.label, () => this.#choose(candidate)));
  }

  /** @param {Candidate} candidate */
  #choose(candidate) {
    this.#clearResults();
    this.#onChoose(candidate);
  }

  #clearResults() {
    this.#isTyping = false;
    setChildren(this.#results);
  }
}
