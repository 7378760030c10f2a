// The card of the stop that is playing: its photo, its text and its recording.
import { h, setChildren } from "../editor/dom.js";
import { say, siteAddress } from "./page.js";
import { bringIntoView } from "./walk-signals.js";

/** @typedef {import("./tour-progress.js").Stop} Stop */

/**
 * Whether a stop's photo or recording is on this site. One on another host has a full address, and is only linked to.
 * @param {string | undefined} path
 * @returns {path is string}
 */
export function isOwnFile(path) {
  return path !== undefined && !/^https?:/i.test(path);
}

export class TourCard {
  /** One element plays every stop, since iOS lets only an element that a tap has started play by itself. */
  #audio = h("audio", { controls: true, hidden: true, onended: () => this.#playWaiting() });
  #photo = h("div", { class: "tour-photo" });
  #heading = h("div");
  #text = h("div");
  #hint = h("p", { class: "walk-notice", role: "status" });
  #upNext = h("div", { class: "walk-buttons" });
  element = h("article", { class: "walk-card tour-card", tabindex: -1, hidden: true }, [
    this.#photo,
    this.#heading,
    this.#audio,
    this.#hint,
    this.#text,
    this.#upNext,
  ]);
  /** @type {Stop | undefined} */
  #stop;
  /**
   * Stops that were reached while another was playing.
   * @type {Stop[]}
   */
  #waiting = [];
  #stopCount;
  #copyOf;

  /**
   * @param {number} stopCount
   * @param {(path: string) => Promise<string | undefined>} copyOf
   */
  constructor(stopCount, copyOf) {
    this.#stopCount = stopCount;
    this.#copyOf = copyOf;
  }

  /** Call this during a tap. */
  allowSound() {
    if (this.#audio.src) return;
    // There is nothing to play yet. iOS only needs to see that a tap has asked.
    this.#audio.play().catch(() => undefined);
    this.#audio.pause();
  }

  /**
   * Plays the stops that the reader has just reached, in turn. None cuts a recording short.
   * @param {Stop[]} stops
   */
  arriveAt(stops) {
    this.#waiting.push(...stops);
    if (this.#audio.paused) this.#play(stops[0], { isByHand: false });
    else this.#showWaiting();
  }

  /** @param {Stop} stop */
  playByHand(stop) {
    this.#play(stop, { isByHand: true });
    this.element.focus({ preventScroll: true });
  }

  close() {
    this.#audio.pause();
    this.#stop = undefined;
    this.#waiting = [];
    this.element.hidden = true;
  }

  #playWaiting() {
    if (this.#waiting.length > 0) this.#play(this.#waiting[0], { isByHand: false });
  }

  /**
   * @param {Stop} stop
   * @param {{isByHand: boolean}} cause
   */
  #play(stop, { isByHand }) {
    this.#stop = stop;
    this.#waiting = this.#waiting.filter((other) => other !== stop);
    this.#audio.pause();
    this.#audio.hidden = true;
    setChildren(this.#photo);
    setChildren(this.#hint);

    const kicker = say("tour.stopOf", { number: stop.number, total: this.#stopCount });
    setChildren(this.#heading, h("p", { class: "walk-kicker" }, kicker), h("h2", {}, stop.title));
    const link = stop.audio && !isOwnFile(stop.audio) && { href: stop.audio, target: "_blank", rel: "noopener" };
    setChildren(
      this.#text,
      stop.blurb && h("p", { class: "walk-text" }, stop.blurb),
      link && h("p", { class: "walk-link" }, h("a", link, say("tour.listenElsewhere"))),
    );
    this.#showWaiting();
    this.element.hidden = false;
    bringIntoView(this.element);

    this.#showPhoto(stop);
    this.#playRecording(stop, isByHand);
  }

  #showWaiting() {
    const buttons = this.#waiting.map((stop) => {
      const attributes = { type: "button", class: "button", onclick: () => this.playByHand(stop) };
      return h("button", attributes, say("tour.upNext", { title: stop.title }));
    });
    setChildren(this.#upNext, buttons);
  }

  /** @param {Stop} stop */
  async #showPhoto(stop) {
    const copy = isOwnFile(stop.image) && (await this.#copyOf(stop.image));
    if (copy && stop === this.#stop) setChildren(this.#photo, h("img", { src: copy, alt: "" }));
  }

  /**
   * @param {Stop} stop
   * @param {boolean} isByHand
   */
  async #playRecording(stop, isByHand) {
    if (!isOwnFile(stop.audio)) return;
    const copy = await this.#copyOf(stop.audio);
    if (stop !== this.#stop) return;
    // Fetching it now would show which stop the reader is at, so that is left for them to ask for.
    if (!copy && !isByHand) {
      this.#hint.textContent = say("tour.noRecording");
      return;
    }
    // The list of stops has players of its own.
    for (const other of document.querySelectorAll("audio")) other.pause();
    this.#audio.src = copy ?? siteAddress(stop.audio);
    this.#audio.hidden = false;
    this.#audio.setAttribute("aria-label", say("tour.recording", { title: stop.title }));
    try {
      await this.#audio.play();
    } catch (error) {
      // After a reload, a browser may want a tap before it plays anything.
      if (error instanceof Error && error.name === "NotAllowedError") this.#hint.textContent = say("tour.pressPlay");
    }
  }
}
