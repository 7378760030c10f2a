// The buttons that move a tour's stops up and down.
import { h, setChildren } from "./dom.js";
import { button } from "./widgets.js";

const DIRECTIONS = [
  { step: -1, arrow: "↑", word: "earlier" },
  { step: 1, arrow: "↓", word: "later" },
];

/** Reorders an array of stops in place, and keeps the keyboard's focus with the stop that moved. */
export class StopOrder {
  /** Tells a screen reader where a stop went. */
  announcement = h("p", { class: "visually-hidden", role: "status" });
  #stops;
  #onMove;
  /**
   * The buttons that were last made for each position, in the order of DIRECTIONS.
   * @type {HTMLButtonElement[][]}
   */
  #buttons = [];

  /**
   * @param {Place[]} stops
   * @param {() => void} onMove It must draw the list again, with new `buttons`.
   */
  constructor(stops, onMove) {
    this.#stops = stops;
    this.#onMove = onMove;
  }

  /**
   * Makes the buttons of the stop at a position. One that cannot be used says so, but can still hold the focus. A key
   * that is pressed once too often then does nothing.
   * @param {number} index
   */
  buttons(index) {
    this.#buttons[index] = DIRECTIONS.map(({ step, arrow, word }, direction) => {
      const label = `Move stop ${index + 1} ${word}`;
      const isAtEnd = this.#stops[index + step] === undefined;
      const attributes = { class: "quiet", "aria-label": label, title: label, "aria-disabled": String(isAtEnd) };
      return button(arrow, () => isAtEnd || this.#move(index, direction), attributes);
    });
    return this.#buttons[index];
  }

  /**
   * @param {number} index
   * @param {number} direction A position in DIRECTIONS.
   */
  #move(index, direction) {
    const newIndex = index + DIRECTIONS[direction].step;
    const [stop] = this.#stops.splice(index, 1);
    this.#stops.splice(newIndex, 0, stop);
    this.#onMove();
    this.#buttons[newIndex]?.[direction].focus();
    setChildren(this.announcement, `${stop.title ?? "It"} is now stop ${newIndex + 1} of ${this.#stops.length}.`);
  }
}
