// The simulation report shows one "day" or "trace" at a time, which is a simulated reader's journey. Each place that
// they passed has a time `t`, in seconds after the start, and a verdict as its `kind`: "alerted", "withheld" (on
// purpose), "missed", or "brief" (passed too quickly to expect an alert).
// `makeElement` takes a tag, a class name ("" for none), and then the children.
/* global elementById, localClock, makeElement */
/* exported PassedList */

/** @typedef {Verdict | "all"} Filter */

/** @type {{filter: Filter, label: string}[]} */
const FILTER_BUTTONS = [
  { filter: "all", label: "All" },
  { filter: "alerted", label: "Alerted" },
  { filter: "withheld", label: "Withheld" },
  { filter: "missed", label: "Missed" },
  { filter: "brief", label: "Brief" },
];

const SECONDS_PER_DAY = 86_400;

/** The report's list of the places that the reader passed, each with the reason why it did or did not alert. */
class PassedList {
  #day;
  /** @type {Filter} */
  #filter = "all";
  /**
   * The button of each place that is listed.
   * @type {Map<PassedPlace, HTMLButtonElement>}
   */
  #buttonsByPlace = new Map();

  #onPlaceClicked;
  #filterBar = elementById("filters");
  #list = elementById("passed");

  /**
   * The list is empty until `showDay` is called. The `day` given here only keeps `#day` from being undefined.
   * @param {Day} day
   * @param {(place: PassedPlace) => void} onPlaceClicked
   */
  constructor(day, onPlaceClicked) {
    this.#day = day;
    this.#onPlaceClicked = onPlaceClicked;
  }

  /**
   * Lists all the places of a day.
   * @param {Day} day
   */
  showDay(day) {
    this.#day = day;
    const buttons = FILTER_BUTTONS.map(({ filter, label }) => this.#filterButton(filter, label));
    this.#filterBar.replaceChildren(...buttons);
    this.#applyFilter("all");
  }

  /**
   * Highlights a place and scrolls to it. If the current filter hides it, the list goes back to showing all.
   * @param {PassedPlace} selectedPlace
   */
  selectPlace(selectedPlace) {
    if (!matchesFilter(selectedPlace, this.#filter)) this.#applyFilter("all");
    for (const [place, button] of this.#buttonsByPlace) {
      const isSelected = place === selectedPlace;
      button.setAttribute("aria-current", String(isSelected));
      if (isSelected) this.#scrollIntoView(button);
    }
  }

  /**
   * Scrolls only the list, and not the page as `Element.scrollIntoView` may. A button that was out of view ends up a
   * third of the way down.
   * @param {HTMLElement} button
   */
  #scrollIntoView(button) {
    const list = this.#list;
    const isAboveView = button.offsetTop < list.scrollTop;
    const isBelowView = button.offsetTop + button.offsetHeight > list.scrollTop + list.clientHeight;
    const thirdOfView = list.clientHeight / 3;
    if (isAboveView || isBelowView) list.scrollTop = button.offsetTop - thirdOfView;
  }

  /**
   * @param {Filter} filter
   * @param {string} label
   */
  #filterButton(filter, label) {
    const count = this.#day.passed.filter((place) => matchesFilter(place, filter)).length;
    const button = makeElement("button", "", `${label} ${count}`);
    button.value = filter;
    button.addEventListener("click", () => this.#applyFilter(filter));
    return button;
  }

  /** @param {Filter} filter */
  #applyFilter(filter) {
    this.#filter = filter;
    for (const button of this.#filterBar.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", String(button.value === filter));
    }

    const places = this.#day.passed.filter((place) => matchesFilter(place, filter));
    this.#buttonsByPlace = new Map(places.map((place) => [place, this.#placeButton(place)]));
    this.#list.replaceChildren();
    for (const button of this.#buttonsByPlace.values()) this.#list.append(makeElement("li", "", button));

    if (places.length === 0) {
      const note = filter === "all" ? "This trace passes none of the places." : "None on this trace.";
      this.#list.append(makeElement("li", "note", note));
    }
  }

  /** @param {PassedPlace} place */
  #placeButton(place) {
    // The time is written as the simulated phone's clock showed it.
    const clock = localClock(this.#day, place.t);
    const lastsOverADay = this.#day.seconds > SECONDS_PER_DAY;
    const time = lastsOverADay ? `${clock.monthAndDay} ${clock.toTheMinute}` : clock.toTheMinute;
    const button = makeElement(
      "button",
      "",
      makeElement("time", "", time),
      // report.css draws this as a dot in the verdict's colour.
      makeElement("i", `dot ${place.kind}`),
      makeElement("b", "", place.title),
      makeElement("span", "blurb", place.blurb),
      makeElement("span", "why", place.why),
    );
    button.addEventListener("click", () => this.#onPlaceClicked(place));
    return button;
  }
}

/**
 * @param {PassedPlace} place
 * @param {Filter} filter
 */
function matchesFilter(place, filter) {
  return filter === "all" || place.kind === filter;
}
