// Draws the reader's attention to an arrival: with a chime, a vibration, and words for a screen reader.
import { h } from "../editor/dom.js";

/** Two short pulses, as milliseconds on, off and on. Safari cannot vibrate. */
const VIBRATION = [120, 80, 120];
/** A rising fourth: E and A. */
const CHIME_HERTZ = [659, 880];
const NOTE_STEP_SECONDS = 0.16;
const NOTE_SECONDS = 0.6;
const CHIME_VOLUME = 0.2;
/** A fade must end above zero. */
const FADED_VOLUME = 0.001;

/** @type {AudioContext | undefined} */
let sound;

/** A screen reader reads out what is added to this. It must be in the page beforehand. */
export const announcer = h("div", { id: "announcer", class: "visually-hidden", "aria-live": "polite" });

/** Call this during a tap. A browser lets no page make a sound before one. */
export function allowChime() {
  sound ??= new AudioContext();
  sound.resume();
}

/** @param {string[]} announcements One for each story that has just been reached. */
export function signalArrival(announcements) {
  announcer.replaceChildren(...announcements.map((text) => h("p", {}, text)));
  navigator.vibrate?.(VIBRATION);
  // iOS suspends sound while the page is hidden.
  sound?.resume().then(chime);
}

function chime() {
  if (!sound) return;
  for (const [index, frequency] of CHIME_HERTZ.entries()) {
    const start = sound.currentTime + index * NOTE_STEP_SECONDS;
    const volume = new GainNode(sound);
    volume.gain.setValueAtTime(CHIME_VOLUME, start);
    volume.gain.exponentialRampToValueAtTime(FADED_VOLUME, start + NOTE_SECONDS);
    const note = new OscillatorNode(sound, { frequency });
    note.connect(volume).connect(sound.destination);
    note.start(start);
    note.stop(start + NOTE_SECONDS);
  }
}

/**
 * Scrolls to a card, and leaves the keyboard's focus where it is.
 * @param {Element} card
 */
export function bringIntoView(card) {
  const isStill = matchMedia("(prefers-reduced-motion)").matches;
  card.scrollIntoView({ block: "start", behavior: isStill ? "auto" : "smooth" });
}
