// Walk: follows the reader while the page is open, and tells each story as they arrive at its place.
import { h, setChildren } from "../editor/dom.js";
import { toLatLng } from "../editor/geometry.js";
import { MINUTE_MS, repeatEvery, SECOND_MS } from "../editor/timers.js";
import { preparePage } from "./common.js";
import { noteArrival, sendArrivalsOnceOver } from "./counts.js";
import { element, say } from "./page.js";
import { walkPolicy } from "./rules-judge.js";
import { EndWatcher } from "./rules-walk.js";
import { load, save } from "./storage.js";
import { titleOf, WalkCards } from "./walk-cards.js";
import { Follower } from "./walk-follower.js";
import { WalkMap } from "./walk-map.js";
import { now } from "./walk-position.js";
import { allowChime, announcer, signalArrival } from "./walk-signals.js";
import { fetchConfig, fetchStories } from "./walk-stories.js";
import { squareAround } from "./walk-streets.js";

const TOLD = "told-stories";
/** How often the stories are fetched again, for withdrawals and corrections. */
const RECHECK_MS = 2 * MINUTE_MS;
/** How often the walk's end is looked for while no fix comes. */
const END_CHECK_MS = 15 * SECOND_MS;

const cards = new WalkCards();
const map = new WalkMap();
const panel = h("div", { class: "walk-panel" });
const notice = h("p", { class: "walk-notice", role: "status" });
const button = h("button", { type: "button", onclick: () => (walk ? walk.end("stopped") : start()) });
const forgetButton = h("button", { type: "button", class: "button", onclick: forgetTold }, say("walk.forget"));

/** @type {Walk | undefined} */
let walk;

class Walk {
  #controller = new AbortController();
  #follower = new Follower(loadTold());
  #endWatcher = new EndWatcher(now());
  #policy = walkPolicy({ alerts_enabled: true });
  /** @type {Story[]} */
  #stories = [];
  /**
   * The area whose stories and streets are fetched. The first fix decides it, and it never changes.
   * @type {any}
   */
  #square;
  #hasEveryStory = true;
  /** @type {Fix | undefined} */
  #lastFix;

  begin() {
    const { signal } = this.#controller;
    setChildren(panel, this.#follower.element, map.nearest);
    repeatEvery(END_CHECK_MS, signal, () => this.#endIfDue());
    this.#follower.follow(signal, {
      // The first fix after a long absence must tell nothing, since the walk is over.
      rules: () => ({ stories: this.#endWatcher.endingBy(now()) ? [] : this.#stories, policy: this.#policy }),
      onJudgement: (fix, judgement) => this.#take(fix, judgement),
      onRefusal: (reason) => this.end(reason),
    });
  }

  /** @param {WalkEnding | PositionRefusal | "stopped" | "noStories"} reason */
  end(reason) {
    if (this.#controller.signal.aborted) return;
    this.#controller.abort();
    walk = undefined;
    map.close();
    showIntroduction();
    showNotice(say(`walk.ended.${reason}`));
    sendArrivalsOnceOver();
  }

  #endIfDue() {
    const ending = this.#endWatcher.endingBy(now());
    if (ending) this.end(ending);
    return ending !== undefined;
  }

  /**
   * @param {Fix} fix
   * @param {Judgement} judgement
   */
  #take(fix, { travel, told }) {
    if (this.#endIfDue()) return;
    this.#lastFix = fix;
    if (!this.#square) this.#fetchArea(fix);
    if (told.length > 0) this.#tell(told);

    map.showReader(fix);
    if (told.length > 0 || map.needsStoriesAt(fix)) this.#showStories();
    toggleNotice("walk.leftArea", !this.#hasEveryStory && !this.#square.contains(toLatLng(fix)));

    const ending = this.#endWatcher.advance(fix, travel);
    if (ending) this.end(ending);
  }

  /** @param {Arrival[]} told */
  #tell(told) {
    save(TOLD, this.#follower.told);
    for (const { story } of told) noteArrival(story.id);
    cards.add(told);
    signalArrival(told.map((arrival) => say("walk.arrived", { title: titleOf(arrival) })));
  }

  /** @param {Fix} start */
  async #fetchArea(start) {
    this.#square = squareAround(start);
    toggleNotice("walk.fetching", true);
    const storiesFetched = this.#fetchStories();
    const streetsFetched = map.open(start, this.#square);
    if (!(await storiesFetched)) this.end("noStories");
    // Rechecks go by the clock alone. If one fails, the walk keeps the stories that it has.
    repeatEvery(RECHECK_MS, this.#controller.signal, () => this.#fetchStories());
    await streetsFetched;
    toggleNotice("walk.fetching", false);
  }

  /** @returns {Promise<boolean>} Whether that worked. */
  async #fetchStories() {
    try {
      const config = await fetchConfig();
      this.#policy = walkPolicy(config);
      this.#hasEveryStory = config.catalog === "whole";
      this.#stories = await fetchStories(config, this.#square.toBBoxString().split(",").map(Number));
    } catch {
      return false;
    }
    if (this.#controller.signal.aborted) return true;

    toggleNotice("walk.switchedOff", this.#policy.isOff);
    cards.update(this.#stories);
    this.#showStories();
    return true;
  }

  #showStories() {
    const toldIds = new Set(this.#follower.told.map(([id]) => id));
    if (this.#lastFix) map.showStories(this.#lastFix, this.#stories, toldIds);
  }
}

function start() {
  allowChime();
  showNotice("");
  button.textContent = say("walk.end");
  button.className = "button";
  forgetButton.hidden = true;
  walk = new Walk();
  walk.begin();
}

function showIntroduction() {
  const points = ["walk.about.open", "walk.about.vehicle", "walk.about.private"].map((key) => h("li", {}, say(key)));
  setChildren(panel, h("p", { class: "walk-lead" }, say("walk.about")), h("ul", { class: "walk-points" }, points));
  button.textContent = say("walk.start");
  button.className = "button primary";
  forgetButton.hidden = loadTold().length === 0;
}

/** @param {string} text */
function showNotice(text) {
  if (notice.textContent !== text) notice.textContent = text;
}

/**
 * Shows a notice, or takes it away if it is the one that is shown.
 * @param {string} key
 * @param {boolean} isShown
 */
function toggleNotice(key, isShown) {
  if (isShown) showNotice(say(key));
  else if (notice.textContent === say(key)) showNotice("");
}

/** @returns {[id: string, time: number][]} */
function loadTold() {
  const told = load(TOLD);
  return Array.isArray(told) ? told.filter(Array.isArray).map(([id, time]) => [id, time]) : [];
}

function forgetTold() {
  save(TOLD, undefined);
  showNotice(say("walk.forgotten"));
  button.focus();
  forgetButton.hidden = true;
}

preparePage();
const buttons = h("div", { class: "walk-buttons" }, button, forgetButton);
setChildren(element("walk"), cards.latest, panel, notice, buttons, announcer);
showIntroduction();
