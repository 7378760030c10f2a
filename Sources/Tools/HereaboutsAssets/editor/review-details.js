// The panel under the Review page's map. It explains the selected item, and has the buttons that decide it.
//
// An item is a group of imported rows that share one doubtful position or address. Its "doubt" names what is wrong, and
// its "candidates" are the positions that the server suggests. The editor sets a pin on the map and places the rows
// there, or leaves them out, so that their stories do without this place.
import { h } from "./dom.js";
import { row } from "./layout.js";
import { storyPageHash } from "./navigation.js";
import { describeSource, itemTitle } from "./review-list.js";
import { asSentence, joinPresent } from "./text.js";
import { formatDate } from "./time.js";
import { button, keyCap, link, small, softText } from "./widgets.js";

/**
 * What the panel's buttons do.
 * @typedef {object} ReviewActions
 * @property {(index: number) => void} chooseCandidate Moves the pin to one of the item's suggested positions.
 * @property {(storyId?: string) => void} place Places the rows at the pin: all of them, or only one story's.
 * @property {() => void} dismiss Leaves the rows out.
 */

/** Five decimal places of a degree are about a metre. */
const COORDINATE_DECIMALS = 5;

/**
 * With these doubts, the coordinates that a row gives (`item.given`) are not a real position, so they are not quoted.
 * "zero" means that they are 0, 0. "no_pin" means that they are only the middle of the view in a link to a map.
 */
const DOUBTS_WITHOUT_POSITION = ["zero", "no_pin"];

/**
 * Makes the panel's content for an item that needs a position. The Review page shows a different form for an item
 * that is a conflict between an import and an editor's change.
 * @param {ReviewItem} item
 * @param {Point | undefined} pin Where the item would be placed. Undefined until there is a position to use.
 * @param {ReviewActions} actions
 * @returns {Child}
 */
export function itemDetails(item, pin, actions) {
  return [
    h("div", {}, h("h2", {}, itemTitle(item)), softText(explanation(item))),
    // An item has a link if its rows give a link to a map that does not say which spot is meant.
    item.link && h("a", { href: item.link, target: "_blank", rel: "noopener noreferrer", class: "clip" }, item.link),
    item.candidates.map((candidate, index) => candidateButton(candidate, index, pin, actions)),
    decisionRow(item, pin, actions),
    storyList(item, pin, actions),
  ];
}

/** @param {ReviewItem} item */
function explanation(item) {
  const quotesCoordinates = item.given && !DOUBTS_WITHOUT_POSITION.includes(item.doubt);
  return asSentence(quotesCoordinates ? `${item.explanation}: ${item.given}` : item.explanation);
}

/**
 * @param {Candidate} candidate
 * @param {number} index
 * @param {Point | undefined} pin
 * @param {ReviewActions} actions
 */
function candidateButton(candidate, index, pin, actions) {
  const coordinates = `${candidate.lat.toFixed(COORDINATE_DECIMALS)}, ${candidate.lon.toFixed(COORDINATE_DECIMALS)}`;
  // The number is also the key that chooses this position.
  const label = [keyCap(index + 1), `${candidate.label} `, small(coordinates)];
  const hasPin = candidate.lat === pin?.lat && candidate.lon === pin.lon;
  return button(label, () => actions.chooseCandidate(index), { class: "choice", "aria-pressed": String(hasPin) });
}

/**
 * Makes the buttons that place an item or leave it out.
 * @param {ReviewItem} item
 * @param {Point | undefined} pin
 * @param {ReviewActions} actions
 */
export function decisionRow(item, pin, actions) {
  const placeLabel = item.count > 1 ? `Place all ${item.count} here` : "Place it here";
  return row(
    button(placeLabel, () => actions.place(), { class: "primary", disabled: !pin }),
    button("Leave it out", () => actions.dismiss()),
    small(decisionHint(item, pin)),
  );
}

/**
 * @param {ReviewItem} item
 * @param {Point | undefined} pin
 */
function decisionHint(item, pin) {
  if (!pin) return "Click the map or search, to set the pin.";
  // `publishes` is true if the rows were imported with the option to publish their stories once they are placed.
  return item.publishes ? "That publishes it, as its import asked." : "";
}

/**
 * Lists the stories whose rows share the item. If there are several, each can be placed by itself.
 * @param {ReviewItem} item
 * @param {Point | undefined} pin
 * @param {ReviewActions} actions
 */
function storyList(item, pin, actions) {
  const canPlaceSingly = item.count > 1 && pin !== undefined;
  const lines = item.rows.map((reviewRow) => {
    const placeButton = button("Only this one", () => actions.place(reviewRow.story.id), { class: "quiet" });
    return row(describeStory(reviewRow), canPlaceSingly && placeButton);
  });
  // The server sends only the first few rows, and `count` counts them all.
  const unlistedCount = item.count - lines.length;
  return h("div", {}, lines, unlistedCount > 0 && small(`And ${unlistedCount} more with this address.`));
}

/** @param {ReviewRow} reviewRow */
function describeStory(reviewRow) {
  const { story } = reviewRow;
  const publicationDate = story.published && formatDate(story.published);
  const facts = joinPresent([publicationDate, describeSource(reviewRow)], " · ");
  const editPageAddress = storyPageHash(story.id);
  return h("span", { class: "grow" }, link(story.title, editPageAddress), " ", small(facts));
}
