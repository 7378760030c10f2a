// Tells an editor what a write did besides what was asked of it. A toast would be too brief for this.
//
// The server's answer to a write may have any of these:
// - `silenced`: places that will not alert, because they reach into a no-alert area, such as a school's grounds.
// - `kept_down`: after an undo, the number of stories that stay deleted or unpublished although the undo would have
//   brought them back, for example because a later change took them down.
// - `note`: why a story that was to be published stays a draft.
import { showDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { asSentence, pluralize } from "./text.js";
import { small } from "./widgets.js";

/**
 * Shows a dialog with the places that a write left unable to alert, and the stories that it kept from the public. If
 * there are none, it shows nothing.
 * @param {SideEffects} answer The server's answer to the write.
 */
export async function showSideEffects(answer) {
  const { note: draftReason, silenced = [], kept_down: keptDownCount = 0 } = answer;
  // If `silenced` lists only the first few places, `silenced_count` counts them all.
  const silencedCount = answer.silenced_count ?? silenced.length;
  if (silencedCount === 0 && keptDownCount === 0 && !draftReason) return;

  const keptDownText = `What was taken down later stays down, in ${pluralize(keptDownCount, "story", "stories")}.`;
  await showDialog({
    title: silencedCount > 0 ? "Some places will not alert" : "Not everything is public",
    body: [
      draftReason && h("p", {}, asSentence(`it stays a draft, since ${draftReason}`)),
      keptDownCount > 0 && h("p", {}, keptDownText),
      silencedCount > 0 && silencedList(silenced, silencedCount),
    ],
  });
}

/**
 * Shows a dialog with the reasons why a change to many stories left some of them, if it did.
 * @param {{summary: string, skipped?: {reason: string, count: number}[]}} answer
 */
export async function showSkipped({ summary, skipped = [] }) {
  if (skipped.length === 0) return;
  const reasons = skipped.map(({ count, reason }) => h("li", {}, `${count.toLocaleString()}: ${asSentence(reason)}`));
  await showDialog({ title: `${summary}, and left some`, body: h("ul", {}, reasons) });
}

/**
 * Lists the silenced places, each with the name of the no-alert area that silences it.
 * @param {{title: string, area: string}[]} places Those that the server named, which may be only the first few.
 * @param {number} total How many places are silenced, including those that are not named.
 * @returns {Child}
 */
function silencedList(places, total) {
  const items = places.map((place) => h("li", {}, `"${place.title}", by the area "${place.area}"`));
  const unlistedCount = total - places.length;
  return [
    h("p", {}, `${pluralize(total, "place is", "places are")} in or beside a no-alert area:`),
    h("ul", { class: "dialog-list" }, items),
    unlistedCount > 0 && small(`And ${unlistedCount.toLocaleString()} more.`),
  ];
}
