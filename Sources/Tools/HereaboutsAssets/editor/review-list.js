// The side panel of the Review page: the items of the queue, the menu that filters them, and the geocoder's progress.
//
// An item is either a group of imported rows that share one doubtful position or address, or a story in which an editor
// and the source have changed the same field. The geocoder is the service that looks addresses up.
import { h } from "./dom.js";
import { select } from "./fields.js";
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
    badge(DOUBT_LABELS[item.doubt], item.doubt === "waiting" ? "info" : "warn"),
  );
}

/** @param {ReviewItem} item */
function itemSubtitle(item) {
  // `count` is the number of all the item's rows. `rows` holds only the first few.
  if (item.count > 1) return pluralize(item.count, "row");
  const [onlyRow] = item.rows;
  return item.address ? onlyRow.story.title : describeSource(onlyRow);
}

/**
 * Makes the menu that limits the list to one doubt.
 * @param {ReviewQueue["counts"]} counts
 * @param {string} chosenDoubt "" means all.
 * @param {(doubt: string) => void} onChange
 */
export function doubtMenu(counts, chosenDoubt, onChange) {
  /** @type {Record<string, string>} */
  const choices = { "": `All ${pluralize(totalCount(counts), "row")}` };
  for (const { doubt, count } of counts) {
    choices[doubt] = `${DOUBT_LABELS[doubt]} (${count.toLocaleString()})`;
  }
  // The first argument is the field's name. It is empty because the menu's value is read directly, not from a form.
  const menu = select("", choices, chosenDoubt, { class: "grow", "aria-label": "Kind of doubt" });
  menu.addEventListener("change", () => onChange(menu.value));
  return menu;
}

/**
 * Says how the look-up of addresses is going, or nothing if none are left.
 * @param {ReviewQueue["geocoding"]} geocoding
 * @returns {Child}
 */
export function geocodingNotice({ addresses: remainingCount, failure, resumes: retryTime }) {
  if (remainingCount === 0) return null;
  const remaining = pluralize(remainingCount, "address", "addresses");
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
