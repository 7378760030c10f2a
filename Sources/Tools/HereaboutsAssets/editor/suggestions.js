// How a suggested place looks, in Review and on a story's page. A suggestion is a place that a story's own words name.
import { h } from "./dom.js";
import { row } from "./layout.js";
import { badge, button } from "./widgets.js";

const PERCENT = new Intl.NumberFormat(undefined, { style: "percent" });

/**
 * Makes a button with the place's name, the confidence, and the sentence with its words marked.
 * @param {Suggestion} suggestion
 * @param {Child} lead What stands before the name.
 * @param {() => unknown} onClick
 * @param {Attributes} [attributes]
 */
export function suggestionButton(suggestion, lead, onClick, attributes = {}) {
  const { label, sure, confidence, before, words, after } = suggestion;
  const confidenceBadge = badge(`${sure ? "Sure" : "Unsure"}, ${PERCENT.format(confidence)}`, sure ? "good" : "warn");
  const content = [
    row(lead, h("strong", { class: "grow" }, label), confidenceBadge),
    h("q", {}, before, h("mark", {}, words), after),
  ];
  return button(content, onClick, { class: "choice suggestion", ...attributes });
}
