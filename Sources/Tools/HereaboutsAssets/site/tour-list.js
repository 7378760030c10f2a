// Adds the player's parts to the list of stops, which the server has written: each stop's state, and its buttons.
import { h } from "../editor/dom.js";
import { element, say } from "./page.js";
import { isOwnFile } from "./tour-card.js";

/** @typedef {import("./tour-progress.js").Stop} Stop */

export class TourList {
  #progress;
  #rows;

  /**
   * @param {import("./tour-progress.js").TourProgress} progress
   * @param {{play: (stop: Stop) => void, choose: (stop: Stop) => void}} actions
   */
  constructor(progress, actions) {
    this.#progress = progress;
    this.#rows = progress.stops.map((stop) => {
      const item = element(`stop-${stop.number}`);
      const badge = h("span", { class: "tour-state" });
      const play = stopButton("tour.playStop", stop, actions.play);
      const choose = stopButton("tour.choose", stop, actions.choose);
      item.append(h("div", { class: "walk-buttons" }, badge, play, choose));
      return { stop, item, badge, play, choose };
    });
  }

  /** @param {boolean} isRunning */
  show(isRunning) {
    for (const { stop, badge, play, choose } of this.#rows) {
      const state = isRunning && stop === this.#progress.next ? "next" : this.#progress.stateOf(stop);
      badge.hidden = state === "waiting";
      badge.dataset.state = state;
      badge.textContent = badge.hidden ? "" : say(`tour.state.${state}`);
      play.hidden = !isRunning;
      choose.hidden = !isRunning || state === "next" || state === "played";
    }
  }

  /**
   * Makes the list use the tour's copies. It would otherwise fetch a photo as the reader scrolled to the stop that they
   * are at, and a recording as they played it.
   * @param {import("./tour-download.js").TourDownload} download
   */
  useCopies(download) {
    for (const { stop, item } of this.#rows) {
      const image = item.querySelector("img");
      if (image) image.loading = "eager";
      useCopy(image, stop.image, download);
      useCopy(item.querySelector("audio"), stop.audio, download);
    }
  }
}

/**
 * @param {HTMLImageElement | HTMLAudioElement | null} holder
 * @param {string | undefined} path
 * @param {import("./tour-download.js").TourDownload} download
 */
async function useCopy(holder, path, download) {
  const copy = isOwnFile(path) && (await download.copyOf(path));
  const isPlaying = holder && "paused" in holder && !holder.paused;
  if (holder && copy && !isPlaying) holder.src = copy;
}

/**
 * @param {string} key
 * @param {Stop} stop
 * @param {(stop: Stop) => void} action
 */
function stopButton(key, stop, action) {
  const name = h("span", { class: "visually-hidden" }, `: ${stop.title}`);
  return h("button", { type: "button", class: "button", onclick: () => action(stop) }, say(key), name);
}
