// The form that settles a story's conflicts, in which a person chooses which version of each field to keep.
//
// A story's "source" is the file or feed that it was imported from. A conflict is a field that an editor has changed
// here ("ours"), and that the source has since changed in another way ("theirs").
import { h } from "./dom.js";
import { form, submitButton } from "./forms.js";
import { storyPageHash } from "./navigation.js";
import { asSentence, capitalize } from "./text.js";
import { formatDateTime } from "./time.js";
import { link, softText } from "./widgets.js";

/**
 * What fields are called, where that is not simply their name with a capital.
 * @type {Record<string, string | undefined>}
 */
const FIELD_LABELS = {
  published: "First published",
  start: "Goes live",
  end: "Expires",
  time_zone: "Time zone",
  dwell: "Seconds to stay",
  tour: "Is a tour",
  audio: "Audio",
};

const TIME_FIELDS = ["published", "start", "end"];

/**
 * Makes the form, in which the editor's version of each field is chosen at first.
 * @param {ReviewItem} item
 * @param {(resolution: object) => unknown} onResolve Sends the choices to the server.
 */
export function conflictForm(item, onResolve) {
  // An item of the review queue that has conflicts is about one story, so it has exactly one row.
  const { story } = item.rows[0];
  const conflicts = item.conflicts ?? [];

  /** @param {FormValues} values */
  function resolve(values) {
    const takenFromSource = conflicts.filter((conflict, index) => values[groupName(index)] === "theirs");
    return onResolve({
      story: story.id,
      // `version` identifies the story as it was shown, and `baseline_tag` is a hash of the story as its source last
      // gave it. With these, the server can refuse the choices if either has changed since.
      version: item.version,
      baseline_tag: item.baseline_tag,
      // Every field that is not listed keeps the editor's value.
      take: takenFromSource.map(({ field, place }) => ({ field, place })),
    });
  }

  const title = h("h2", {}, link(story.title, storyPageHash(story.id)));
  const noAttributes = {};
  return form(
    resolve,
    noAttributes,
    h("div", {}, title, softText(asSentence(item.explanation))),
    conflicts.map(versionChooser),
    h("div", {}, submitButton("Use the chosen version")),
  );
}

/**
 * The name of the two radio buttons of one conflict.
 * @param {number} index
 */
function groupName(index) {
  return `conflict-${index}`;
}

/**
 * @param {Conflict} conflict
 * @param {number} index
 */
function versionChooser(conflict, index) {
  /**
   * @param {"ours" | "theirs"} side
   * @param {string} label
   */
  function choice(side, label) {
    const radioButton = h("input", { type: "radio", name: groupName(index), value: side, checked: side === "ours" });
    const text = h("span", {}, h("b", {}, `${label}: `), describeValue(conflict.field, conflict[side]));
    return h("label", { class: "check" }, radioButton, text);
  }

  const legend = h("legend", { class: "soft" }, describeField(conflict));
  return h("fieldset", { class: "versions" }, legend, choice("ours", "The editor's"), choice("theirs", "The source's"));
}

/** @param {Conflict} conflict It has a `place` only if the field is a place's, and not the story's own. */
function describeField({ field, place }) {
  const label = FIELD_LABELS[field] ?? capitalize(field);
  return place ? `${label}, at the place "${place}"` : label;
}

/**
 * @param {string} field
 * @param {unknown} value
 */
function describeValue(field, value) {
  if (value === undefined || value === "") return "(none)";
  const text = String(value);
  return TIME_FIELDS.includes(field) ? formatDateTime(text) : text;
}
