// A tour's stops, and how far the reader has got with them. That is stored in the browser, so it survives a reload.
import { say } from "./page.js";
import { load, save } from "./storage.js";
import { now } from "./walk-position.js";

/** A reload goes on with a tour that the reader was taking within this time. After it, they are asked. */
const GOES_ON_SECONDS = 3600;

/** @typedef {Place & {id: string, number: number, title: string}} Stop */
/** @typedef {"waiting" | "played" | "skipped"} StopState */

export class TourProgress {
  #key;
  /**
   * The stops that are not waiting, by id, in the order in which they ceased to be.
   * @type {Map<string, StopState>}
   */
  #states;
  /** @type {string | undefined} */
  #chosenId;
  /** @type {number | undefined} */
  #activeTime;

  /** @param {Story} tour */
  constructor(tour) {
    /** @type {Stop[]} */
    this.stops = tour.places.map((place, index) => {
      const number = index + 1;
      return { ...place, number, id: place.id ?? String(number), title: place.title ?? say("tour.stop", { number }) };
    });
    this.#key = `tour-progress/${tour.id}`;
    const stored = load(this.#key);
    this.#states = new Map(Array.isArray(stored?.states) ? stored.states : []);
    this.#chosenId = stored?.chosenId;
    this.#activeTime = stored?.activeTime;
  }

  get waiting() {
    return this.stops.filter((stop) => this.stateOf(stop) === "waiting");
  }

  get playedCount() {
    return this.stops.filter((stop) => this.stateOf(stop) === "played").length;
  }

  get hasBegun() {
    return this.waiting.length < this.stops.length;
  }

  /** Whether the page was closed or reloaded in the middle of the tour, a short while ago. */
  get wasInterrupted() {
    return this.waiting.length > 0 && now() - (this.#activeTime ?? -Infinity) < GOES_ON_SECONDS;
  }

  /**
   * The stop that the reader has chosen, or else the first that is waiting after the one that they were last at.
   * @returns {Stop | undefined}
   */
  get next() {
    const { waiting } = this;
    const lastId = [...this.#states].findLast(([, state]) => state === "played")?.[0];
    const lastNumber = this.stops.find(({ id }) => id === lastId)?.number ?? 0;
    const chosen = waiting.find(({ id }) => id === this.#chosenId);
    return chosen ?? waiting.find(({ number }) => number > lastNumber) ?? waiting[0];
  }

  /** @param {Stop} stop */
  stateOf(stop) {
    return this.#states.get(stop.id) ?? "waiting";
  }

  /**
   * @param {Stop} stop
   * @param {"played" | "skipped"} state
   */
  mark(stop, state) {
    if (this.stateOf(stop) === "played") return;
    this.#states.delete(stop.id);
    this.#states.set(stop.id, state);
    this.#save();
  }

  /** @param {Stop} stop One that has not been played. */
  choose(stop) {
    this.#states.delete(stop.id);
    this.#chosenId = stop.id;
    this.#save();
  }

  /** @param {boolean} isActive Whether the reader is taking the tour just now. */
  noteActive(isActive) {
    this.#activeTime = isActive ? now() : undefined;
    this.#save();
  }

  reset() {
    this.#states.clear();
    this.#chosenId = undefined;
    this.#save();
  }

  #save() {
    save(this.#key, { states: [...this.#states], chosenId: this.#chosenId, activeTime: this.#activeTime });
  }
}
