// Sends the decisions that an editor makes on the Review page, one at a time, and undoes them.
import { api } from "./api.js";
import { showToast } from "./dialogs.js";
import { showSideEffects, showSkipped } from "./side-effects.js";
import { undoChange } from "./undo.js";

/** @typedef {{index: number, item?: ReviewItem}} Selection */

/**
 * A decision that can be undone.
 * @typedef {object} ReviewDecision
 * @property {number} revision The number under which the server recorded it.
 * @property {Selection} selection What was selected when it was made.
 */

/** The status with which the server refuses a field. The queue has not changed then. */
const BAD_REQUEST_STATUS = 400;

/** Keeps the decisions made on this page, and has the page fetch the queue again after each. */
export class ReviewDecisions {
  /**
   * The latest is last.
   * @type {ReviewDecision[]}
   */
  #undoStack = [];
  /**
   * The decision or the undo that is under way, if any. It settles once the queue has been fetched again.
   * @type {Promise<void> | undefined}
   */
  #pendingChange;
  #page;

  /**
   * @param {object} page
   * @param {() => Selection} page.selection
   * @param {() => Promise<void>} page.afterDecision
   * @param {(selection: Selection) => Promise<void>} page.afterUndo Is given what was selected before the decision.
   */
  constructor(page) {
    this.#page = page;
  }

  get isBusy() {
    return this.#pendingChange !== undefined;
  }

  /**
   * Sends a decision. The queue is fetched again even if the server refuses, unless it only refuses a field: the editor
   * can then correct that and keep the pin.
   * @param {string} path What follows "/review/", such as "place".
   * @param {object} body
   */
  async send(path, body) {
    await this.#changeUnlessBusy(async () => {
      try {
        await this.#report(await api.post(`/review/${path}`, body));
      } catch (/** @type {any} */ error) {
        if (error.status !== BAD_REQUEST_STATUS) await this.#page.afterDecision();
        throw error;
      }
      await this.#page.afterDecision();
    });
  }

  /**
   * Undoes a decision, once any change that is under way is done. If that fails, it can be undone later.
   * @param {ReviewDecision} [chosenDecision] The default is the latest.
   */
  async undo(chosenDecision) {
    if (this.#pendingChange) await this.#pendingChange;
    const decision = chosenDecision ?? this.#undoStack.at(-1);
    if (!decision || !this.#undoStack.includes(decision)) return;
    await this.#changeUnlessBusy(async () => {
      const isUndone = await undoChange(decision.revision);
      if (!isUndone) return;
      this.#undoStack = this.#undoStack.filter((other) => other !== decision);
      await this.#page.afterUndo(decision.selection);
    });
  }

  /** @param {SideEffects & {summary: string, revision?: number}} answer It has no revision if nothing was changed. */
  async #report(answer) {
    if (answer.revision) {
      const decision = { revision: answer.revision, selection: this.#page.selection() };
      this.#undoStack.push(decision);
      showToast(`${answer.summary}.`, () => this.undo(decision));
    }
    await showSkipped(answer);
    // The editor is told if, for example, a new place is in a no-alert area and so will not alert.
    await showSideEffects(answer);
  }

  /**
   * Makes a change, unless another is under way. It is then ignored, since it may be about an item that has gone.
   * @param {() => Promise<void>} change
   */
  async #changeUnlessBusy(change) {
    if (this.#pendingChange) return;
    this.#pendingChange = change().finally(() => {
      this.#pendingChange = undefined;
    });
    await this.#pendingChange;
  }
}
