// The side panel of the Review page: the items of the queue, the kinds that it has, and the server's progress.
//
// An item is either a group of imported rows that share one doubtful position or address, or a story in which an editor
// and the source have changed the same field. The geocoder is the service that looks addresses up.
import { h } from "./dom.js";
import { hasLocalMap } from "./place-names.js";
import { canActAs, session } from "./session.js";
import { pluralize, totalCount } from "./text.js";
import { formatDateTime } from "./time.js";
import { badge, link, notice } from "./widgets.js";

/**
 * The doubts, which are the reasons why a person must look at a row, by the names that the server gives them.
 * @type {Record<string, string>}
 */
const DOUBT_LABELS = {
  // An editor and the file or feed that the story is imported from have changed the same field.
  conflict: "Source changed",
  // The geocoder found no position, several, or only a town or a street, or it did not answer.
  no_match: "No match",
  several_matches: "Several matches",
  town_center: "Town or street only",
  no_answer: "No answer",
  // The address is where two streets cross, which the geocoder cannot look up.
  corner: "A corner",
  // The row has a link to a map, which shows an area but marks no spot.
  no_pin: "Link with no pin",
  // The row's own coordinates are far from the other places, are 0, 0, are missing, or have the latitude and the
  // longitude the wrong way round.
  far: "Far from the rest",
  zero: "At 0, 0",
  blank: "Blank",
  swapped: "Swapped",
  // The address is still in the geocoder's queue.
  waiting: "Not looked up yet",
};

/**
 * What the search of a post's words can end in. A post is a story that came with no location.
 * @type {Record<string, {label: string, tone?: Tone}>}
 */
const FINDINGS = {
  sure: { label: "Sure", tone: "good" },
  unsure: { label: "Unsure", tone: "warn" },
  nothing: { label: "Nothing found" },
  unread: { label: "Not searched yet", tone: "info" },
};

/**
 * What an item is called: its address, or else the title of its first story.
 * @param {ReviewItem} item
 */
export function itemTitle(item) {
  return item.address || item.rows[0].story.title;
}

/**
 * Says where a row was imported from, such as "places.csv, row 14". With no row number, it gives only the file.
 * @param {ReviewRow} reviewRow
 */
export function describeSource({ file, row }) {
  return row ? `${file}, row ${row}` : file;
}

/**
 * The id of an item's element, by which the list tells a screen reader which is selected.
 * @param {number} index
 */
export function listItemId(index) {
  return `item-${index}`;
}

/**
 * Makes an item's line in the list.
 * @param {ReviewItem} item
 * @param {number} index
 * @param {() => void} onClick
 */
export function listItem(item, index, onClick) {
  const title = h("strong", { class: "clip" }, itemTitle(item));
  const subtitle = h("small", { class: "clip" }, itemSubtitle(item));
  return h(
    "li",
    { role: "option", id: listItemId(index), onclick: onClick },
    h("div", { class: "grow" }, title, subtitle),
    itemBadge(item),
  );
}

/** @param {ReviewItem} item */
function itemBadge({ finding, doubt }) {
  if (finding) return badge(FINDINGS[finding].label, FINDINGS[finding].tone);
  return badge(DOUBT_LABELS[doubt], doubt === "waiting" ? "info" : "warn");
}

/** @param {ReviewItem} item */
function itemSubtitle(item) {
  // `count` is the number of all the item's rows. `rows` holds only the first few.
  if (item.count > 1) return pluralize(item.count, "row");
  if (item.finding && item.candidates.length > 0) return item.candidates[0].label;
  const [onlyRow] = item.rows;
  return item.address ? onlyRow.story.title : describeSource(onlyRow);
}

/**
 * The choices of the menu that limits the list to one kind of item. The choice "" lists them all.
 * @param {ReviewQueue} queue
 */
export function kindChoices({ counts, findings }) {
  /** @type {Record<string, string>} */
  const choices = { "": `All ${pluralize(totalCount(counts), "row")}` };
  for (const { finding, count } of findings) {
    choices[finding] = `${FINDINGS[finding].label} (${count.toLocaleString()})`;
  }
  for (const { doubt, count } of counts) {
    // Posts have the doubt "blank", and are listed above by their findings.
    const isListedAbove = doubt === "blank" && count === totalCount(findings);
    if (!isListedAbove) choices[doubt] = `${DOUBT_LABELS[doubt]} (${count.toLocaleString()})`;
  }
  return choices;
}

/**
 * Says how the search of posts for their places is going, or nothing if none are left.
 * @param {ReviewQueue["suggesting"]} suggesting
 * @returns {Child}
 */
export function suggestingNotice({ has_map: hasMap, posts: remainingCount }) {
  if (remainingCount === 0) return null;
  const remaining = pluralize(remainingCount, "story", "stories");
  if (hasMap) return notice("info", `Finding the places in ${remaining}…`);
  const remedy = canActAs("admin") ? link("add a map", "#/settings/map") : "add a map";
  return notice("info", `To have places suggested for ${remaining}, an admin must `, remedy, ".");
}

/**
 * Says how the look-up of addresses is going, or nothing if none are left.
 * @param {ReviewQueue["geocoding"]} geocoding
 * @returns {Child}
 */
export function geocodingNotice({ addresses: remainingCount, failure, resumes: retryTime }) {
  if (remainingCount === 0) return null;
  const remaining = pluralize(remainingCount, "address", "addresses");
  if (session.site.geocoder === "map" && !hasLocalMap()) {
    const remedy = canActAs("admin") ? link("add the local map", "#/settings/map") : "add the local map";
    return notice("warn", `To look up ${remaining}, an admin must `, remedy, ".");
  }
  if (session.site.geocoder === "none") {
    const remedy = canActAs("admin") ? link("choose a geocoder", "#/settings") : "choose a geocoder";
    return notice("warn", `To look up ${remaining}, an admin must `, remedy, ".");
  }
  if (failure) {
    const text = `The geocoder failed: ${failure}. It tries again with ${remaining} at ${formatDateTime(retryTime)}.`;
    return notice("warn", text);
  }
  return notice("info", `Looking up ${remaining}…`);
}
