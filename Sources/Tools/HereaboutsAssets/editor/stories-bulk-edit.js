// The button and the dialog, on the Stories page, that make one change to many stories.
import { api } from "./api.js";
import { showConfirmation, showToast } from "./dialogs.js";
import { h, setChildren } from "./dom.js";
import { checkbox, field, input, requiredSelect } from "./fields.js";
import { notifyReviewQueueChanged } from "./navigation.js";
import { DEFAULT_RADIUS_METERS, SMALLEST_RADIUS_METERS, SMALLEST_RELIABLE_RADIUS_METERS } from "./place-fields.js";
import { showSideEffects, showSkipped } from "./side-effects.js";
import { pluralize } from "./text.js";
import { toInstant } from "./time.js";
import { dateTimeField } from "./time-fields.js";
import { undoChange } from "./undo.js";
import { button, small } from "./widgets.js";

/**
 * The stories to change.
 * @typedef {object} Selection
 * @property {string[]} ids The ticked stories. With none, the selection is all that the query finds.
 * @property {URLSearchParams} query The page's filters.
 * @property {number} matchCount The number of stories that the query found.
 */

/**
 * The server's answer. `revision` is the number of the change, by which it can be undone, and is missing if nothing was
 * changed. `skipped` counts the stories that the server would not change, by the reason. `SideEffects` is whatever else
 * the editor should know, such as places that will not alert.
 * @typedef {SideEffects & {summary: string, revision?: number, skipped: {reason: string, count: number}[]}} BulkAnswer
 */

const ACTION_CHOICES = {
  publish: "Publish",
  withdraw: "Withdraw",
  draft: "Make drafts",
  add_category: "Add a category",
  remove_category: "Remove a category",
  set_end: "Set when they expire",
  set_radius: "Set the radius",
  set_priority: "Set the priority",
  review: "Suggest places, in Review",
  delete: "Delete",
};

/**
 * Makes the button that opens the dialog.
 * @param {Selection} selection
 * @param {() => Promise<void>} reload Fetches the page's stories again, after a change or its undo.
 */
export function bulkEditButton(selection, reload) {
  const title = `Change ${describeSelection(selection)}`;
  return button(title, async () => {
    const answer = await askAndApply(title, selection);
    if (answer) await showResult(answer, reload);
  });
}

/** @param {Selection} selection */
function describeSelection({ ids, matchCount }) {
  if (ids.length > 0) return pluralize(ids.length, "story", "stories");
  return matchCount === 1 ? "this story" : `all ${matchCount.toLocaleString()}`;
}

/**
 * @param {string} title
 * @param {Selection} selection
 * @returns {Promise<BulkAnswer | undefined>} Undefined if the editor cancelled.
 */
async function askAndApply(title, { ids, query, matchCount }) {
  const valueFieldsContainer = h("div");
  const actionMenu = requiredSelect("action", ACTION_CHOICES);
  actionMenu.addEventListener("change", () => setChildren(valueFieldsContainer, valueFields(actionMenu.value)));

  // Given ids, the server changes those stories, whatever the query finds. Given a count, it changes all that the query
  // finds, and refuses if that is now a different number of stories than the editor saw.
  const target = ids.length > 0 ? { ids } : { count: matchCount };
  let answer;
  const isApplied = await showConfirmation({
    title,
    body: [field("What to do", actionMenu), valueFieldsContainer, small("This can be undone.")],
    action: "Apply",
    onConfirm: async (values) => {
      const path = values.action === "review" ? "/review/stories" : "/bulk";
      answer = await api.post(`${path}?${query}`, { action: values.action, value: readValue(values), ...target });
    },
  });
  return isApplied ? answer : undefined;
}

/**
 * Makes the fields for the value that an action needs, if it needs one.
 * @param {string} action
 * @returns {Child}
 */
function valueFields(action) {
  switch (action) {
    case "add_category":
    case "remove_category":
      return field("Category", input("value", "", { required: true }));
    case "set_end":
      return [
        dateTimeField("Expire at", "value", undefined),
        checkbox("never", "Never. Those that have expired go live again", false),
      ];
    case "set_radius":
      return field(
        "Metres",
        input("value", DEFAULT_RADIUS_METERS, { type: "number", min: SMALLEST_RADIUS_METERS, required: true }),
        `Phones are unreliable under ${SMALLEST_RELIABLE_RADIUS_METERS} m.`,
      );
    case "review":
      return small("Those that have no place go to Review, with the places that their words name.");
    case "set_priority":
      return field("Priority", input("value", 0, { type: "number", required: true }));
    default:
      return null;
  }
}

/**
 * Reads what `valueFields` made, in the type that the server takes for the action.
 * @param {FormValues} values
 */
function readValue({ action, value, never }) {
  switch (action) {
    case "set_end": {
      const hasBothOrNeither = Boolean(value) === Boolean(never);
      // The error's `field` names the control at which the form shows the message.
      if (hasBothOrNeither) throw Object.assign(new Error("give a time, or tick Never"), { field: "value" });
      // With Never ticked, the field is empty and this is undefined, which takes the stories' end away.
      return toInstant(value);
    }
    case "set_radius":
    case "set_priority":
      return Number(value);
    default:
      return value;
  }
}

/**
 * @param {BulkAnswer} answer
 * @param {() => Promise<void>} reload
 */
async function showResult(answer, reload) {
  const { summary, revision } = answer;
  const onUndo = revision ? () => undoChange(revision).then(reload) : undefined;
  showToast(`${summary}.`, onUndo);
  notifyReviewQueueChanged();
  await reload();
  await showSkipped(answer);
  await showSideEffects(answer);
}
