// The controls of a tour: Start, and then the next stop with its distance.
import { h, setChildren } from "../editor/dom.js";
import { formatDistance, say } from "./page.js";
import { distance, edgeDistance } from "./rules-geometry.js";

/** @typedef {import("./tour-progress.js").Stop} Stop */

/**
 * @typedef {object} TourActions
 * @property {() => void} start
 * @property {() => void} startAgain
 * @property {() => void} pause
 * @property {(stop: Stop) => void} play
 * @property {(stop: Stop) => void} skip
 */

export class TourPanel {
  #progress;
  #actions;
  #heading = h("h2", { tabindex: -1 });
  #kicker = h("p", { class: "walk-kicker" });
  #detail = h("p", { class: "tour-detail" });
  #bar = h("progress", { "aria-label": say("tour.progress") });
  #buttons = h("div", { class: "walk-buttons" });
  /** @type {boolean | undefined} */
  #wasRunning;
  element = h("div", { class: "tour-panel" }, this.#bar, this.#kicker, this.#heading, this.#detail, this.#buttons);

  /**
   * @param {import("./tour-progress.js").TourProgress} progress
   * @param {TourActions} actions
   */
  constructor(progress, actions) {
    this.#progress = progress;
    this.#actions = actions;
  }

  /** @param {boolean} isRunning */
  show(isRunning) {
    const { stops, waiting, next, hasBegun } = this.#progress;
    this.#bar.max = stops.length;
    this.#bar.value = stops.length - waiting.length;
    this.#bar.hidden = !isRunning && !hasBegun;
    if (isRunning && next) this.#showNext(next);
    else this.#showSummary();

    // The buttons stay while the tour runs, so that a keyboard keeps its place.
    if (isRunning && this.#wasRunning) return;
    const hadFocus = this.#buttons.contains(document.activeElement);
    setChildren(this.#buttons, isRunning ? this.#runningButtons() : this.#restingButtons());
    if (hadFocus) this.focus();
    this.#wasRunning = isRunning;
  }

  focus() {
    this.#heading.focus();
  }

  /** @param {Fix | undefined} fix */
  showDistance(fix) {
    const { next } = this.#progress;
    if (!fix || !next) setChildren(this.#detail);
    else if (edgeDistance(next, fix, 0) <= 0) setChildren(this.#detail, say("tour.here"));
    else setChildren(this.#detail, say("tour.away", { distance: formatDistance(distance(fix, next)) }));
  }

  /** @param {Stop} next */
  #showNext(next) {
    this.#kicker.textContent = say("tour.nextOf", { number: next.number, total: this.#progress.stops.length });
    this.#heading.textContent = next.title;
  }

  #showSummary() {
    const { stops, next, hasBegun, playedCount } = this.#progress;
    const meters = stops.slice(1).reduce((sum, stop, index) => sum + distance(stops[index], stop), 0);
    const size = say("tour.size", { count: stops.length, distance: formatDistance(meters) });
    this.#kicker.textContent = hasBegun ? say("tour.played", { played: playedCount, total: stops.length }) : size;
    const stage = hasBegun ? "paused" : "ready";
    this.#heading.textContent = say(`tour.${next ? stage : "finished"}`);
    this.#detail.textContent = next ? say("tour.about") : "";
  }

  #runningButtons() {
    const onNext = (/** @type {(stop: Stop) => void} */ action) => () => {
      if (this.#progress.next) action(this.#progress.next);
    };
    return [
      button("tour.playNow", onNext(this.#actions.play)),
      button("tour.skip", onNext(this.#actions.skip)),
      button("tour.pause", this.#actions.pause),
    ];
  }

  #restingButtons() {
    const { next, hasBegun } = this.#progress;
    return [
      next && button(hasBegun ? "tour.continue" : "tour.start", this.#actions.start, "button primary"),
      hasBegun && button("tour.startAgain", this.#actions.startAgain),
    ];
  }
}

/**
 * @param {string} key
 * @param {() => void} onclick
 */
function button(key, onclick, className = "button") {
  return h("button", { type: "button", class: className, onclick }, say(key));
}
