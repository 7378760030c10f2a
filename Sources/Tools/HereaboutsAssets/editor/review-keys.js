// The keyboard shortcuts of the Review page, with which a whole queue can be worked through without the mouse.
//
// Each item of the queue is a group of imported rows whose position is in doubt. The editor chooses one of the
// suggested positions ("candidates") and places the rows there, or dismisses them, which the page calls leaving them
// out.
import { keyCap, small } from "./widgets.js";

/**
 * What the shortcuts do.
 * @typedef {object} ReviewCommands
 * @property {(step: number) => void} moveSelection 1 is the next item, and -1 the one before.
 * @property {(index: number) => void} chooseCandidate
 * @property {(storyId?: string) => void} place Places one story's rows, or all the item's rows if given no id.
 * @property {() => void} dismiss
 * @property {() => void} undo
 * @property {() => void} focusList
 * @property {() => void} focusSearch
 * @property {() => void} focusMap
 * @property {() => void} focusFilter
 */

/**
 * The keys that choose an item's suggested positions, in order. An item has at most five from looking its address up,
 * and two from the coordinates in its row: those as given, and a correction, such as with the latitude and longitude
 * swapped. Only an item with both kinds can have more than five. `shortcutsHint` shows 1 to 5, but all seven work.
 */
const CANDIDATE_KEYS = ["1", "2", "3", "4", "5", "6", "7"];

/** Makes the line that lists the shortcuts. */
export function shortcutsHint() {
  return small(
    [keyCap("↑"), keyCap("↓"), " move · "],
    [keyCap("1"), "–", keyCap("5"), " choose · "],
    [keyCap("Enter"), " place · "],
    [keyCap("X"), " leave out · "],
    [keyCap("/"), " search · "],
    [keyCap("M"), " map · "],
    [keyCap("F"), " filter · "],
    [keyCap("U"), " undo"],
  );
}

/**
 * Listens for the shortcuts anywhere in the window, until the signal fires.
 * @param {ReviewCommands} commands
 * @param {AbortSignal} signal
 */
export function listenForShortcuts(commands, signal) {
  const shortcuts = shortcutsByKey(commands);

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const key = event.key.toLowerCase();
    const target = /** @type {Element} */ (event.target);
    // Escape is not among `shortcuts`, because it must also work in a field, where they are ignored.
    if (key === "escape" && !target.closest("dialog")) {
      // The browser would also empty a search box, and the list would go on showing what that had found.
      event.preventDefault();
      commands.focusList();
    }

    const shortcut = shortcuts.get(key);
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (!shortcut || hasModifier || usesKeyItself(target, key)) return;
    // A key that is held down must not decide one item after another.
    if (event.repeat && !isArrow(key)) return;

    event.preventDefault();
    shortcut();
  }

  addEventListener("keydown", onKeyDown, { signal });
}

/**
 * @param {ReviewCommands} commands
 * @returns {Map<string, () => void>} The keys are in lower case.
 */
function shortcutsByKey(commands) {
  const shortcuts = new Map([
    ["arrowdown", () => commands.moveSelection(1)],
    ["j", () => commands.moveSelection(1)],
    ["arrowup", () => commands.moveSelection(-1)],
    ["k", () => commands.moveSelection(-1)],
    ["enter", commands.place],
    ["x", commands.dismiss],
    ["u", commands.undo],
    ["/", commands.focusSearch],
    ["m", commands.focusMap],
    ["f", commands.focusFilter],
  ]);
  for (const [index, key] of CANDIDATE_KEYS.entries()) {
    shortcuts.set(key, () => commands.chooseCandidate(index));
  }
  return shortcuts;
}

/**
 * Whether the element that has the focus needs a key for itself. Fields and dialogs need every key. Links, buttons and
 * the map need Enter and the arrows. A checkbox needs only the space bar, which is no shortcut.
 * @param {Element} target
 * @param {string} key
 */
function usesKeyItself(target, key) {
  if (target.closest("input:not([type=checkbox]), textarea, select, dialog")) return true;
  if (target.closest("a, button, .map")) return key === "enter" || isArrow(key);
  return false;
}

/** @param {string} key */
function isArrow(key) {
  return key.startsWith("arrow");
}
