// What a walk and a tour share: each position goes to the rules, and a line on the page says how that is going.
import { h } from "../editor/dom.js";
import { FOLLOWING_LOCK } from "./counts.js";
import { say } from "./page.js";
import { Judge } from "./rules-judge.js";
import { RECENT_RIDE_SECONDS, SECONDS_TO_SHOW_WALKING_AFTER_RIDE } from "./rules-travel.js";
import { isWarmingUp } from "./rules-walk.js";
import { load, save } from "./storage.js";
import { keepAwake, now, watchPosition } from "./walk-position.js";

/** The time of the last sign of a ride is stored, so that a reload at a red light does not make a driver a walker. */
const LAST_RIDE = "last-ride";
/** A fix with more error than this is too rough to show an arrival at most places. */
const ROUGH_FIX_METERS = 100;

/**
 * @typedef {object} Outing
 * @property {() => {stories: Story[], policy: WalkPolicy}} rules What may be told just now.
 * @property {(fix: Fix, judgement: Judgement) => void} onJudgement
 * @property {(reason: PositionRefusal) => void} onRefusal
 */

export class Follower {
  #status = h("p", { class: "walk-status", role: "status" });
  #screenNote = h("p", { class: "note" }, say("walk.keepOpen"));
  element = h("div", {}, this.#status, this.#screenNote);
  #judge;

  /** @param {JudgeMemory["told"]} [told] The stories that earlier walks have told. */
  constructor(told) {
    const rideTime = load(LAST_RIDE);
    const lastRideTime = now() - rideTime < RECENT_RIDE_SECONDS ? rideTime : undefined;
    this.#judge = new Judge(now(), { told, lastRideTime });
  }

  get told() {
    return this.#judge.told;
  }

  /**
   * Follows the reader until the signal fires.
   * @param {AbortSignal} signal
   * @param {Outing} outing
   */
  follow(signal, outing) {
    const start = now();
    const ended = new Promise((resolve) => signal.addEventListener("abort", resolve));
    navigator.locks?.request(FOLLOWING_LOCK, { mode: "shared" }, () => ended).catch(() => undefined);
    this.#show("searching");
    keepAwake(signal, (isAwake) => {
      this.#screenNote.textContent = say(isAwake ? "walk.keepOpen" : "walk.maySleep");
    });
    watchPosition(signal, {
      onFix: (fix) => {
        if (!isWarmingUp(fix, start)) this.#take(fix, outing);
      },
      onMissing: () => this.#show("missing"),
      onRefusal: outing.onRefusal,
    });
  }

  /**
   * @param {Fix} fix
   * @param {Outing} outing
   */
  #take(fix, outing) {
    const { stories, policy } = outing.rules();
    const judgement = this.#judge.judge(fix, stories, policy);
    const secondsSinceRide = fix.time - (this.#judge.lastRideTime ?? -Infinity);
    if (secondsSinceRide === 0) save(LAST_RIDE, fix.time);

    if (fix.accuracy > ROUGH_FIX_METERS) this.#show("rough");
    else this.#show(secondsSinceRide < SECONDS_TO_SHOW_WALKING_AFTER_RIDE ? "riding" : "following");
    if (judgement) outing.onJudgement(fix, judgement);
  }

  /** @param {FollowingStatus} status */
  #show(status) {
    // A screen reader would say the same words again at every fix.
    if (this.#status.dataset.status === status) return;
    this.#status.dataset.status = status;
    this.#status.textContent = say(`walk.status.${status}`);
  }
}
