// Small elements that many pages use: buttons, links, badges, notices and tables.
//
// The types Child, Attributes and Tone are in types-page.d.ts.
import { h } from "./dom.js";
import { row } from "./layout.js";

/**
 * Makes a button that calls a function, and never submits a form.
 * @param {Child} label
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes]
 */
export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/**
 * Makes a plain link.
 * @param {Child} label
 * @param {string} href
 */
export function link(label, href) {
  return h("a", { href }, label);
}

/**
 * Makes a link that looks like a button.
 * @param {string} label
 * @param {string} href
 * @param {{isPrimary?: boolean}} [options] A primary button stands out as the page's main action.
 */
export function linkButton(label, href, { isPrimary = false } = {}) {
  return h("a", { class: isPrimary ? "button primary" : "button", href }, label);
}

/**
 * Makes a link to another site, which opens in a new tab.
 * @param {Child} label
 * @param {string | undefined} href If undefined, the label is shown but leads nowhere.
 */
export function externalLink(label, href) {
  return h("a", { href, target: "_blank", rel: "noopener" }, label);
}

/**
 * Makes a line of small print.
 * @param {...Child} children
 */
export function small(...children) {
  return h("small", {}, children);
}

/**
 * Makes a paragraph of grey text.
 * @param {...Child} children
 */
export function softText(...children) {
  return h("p", { class: "soft" }, children);
}

/**
 * Shows a key of the keyboard.
 * @param {string | number} name
 */
export function keyCap(name) {
  return h("kbd", {}, name);
}

/**
 * Makes a short label on a coloured ground.
 * @param {Child} text
 * @param {Tone} [tone] Without one, the badge is grey.
 */
export function badge(text, tone) {
  return h("span", { class: `badge ${tone ?? ""}` }, text);
}

/**
 * Makes a message on a coloured ground.
 * @param {Tone} tone
 * @param {...Child} children
 */
export function notice(tone, ...children) {
  return h("p", { class: `notice ${tone}` }, children);
}

/**
 * Makes a large number with a caption. It gets its style only inside an element with the class "figures".
 * @param {string} number
 * @param {string} caption
 * @param {Tone} tone
 */
export function figure(number, caption, tone) {
  return h("div", { class: tone }, h("strong", {}, number), caption);
}

/**
 * Makes a player that fetches nothing until it is started.
 * @param {string} source
 * @param {string} label For a screen reader.
 */
export function audioPlayer(source, label) {
  return h("audio", { src: source, controls: true, preload: "none", "aria-label": label });
}

/**
 * Makes what stands in for a list that has nothing in it.
 * @param {string} title
 * @param {string} advice
 * @param {...Child} actions
 */
export function emptyState(title, advice, ...actions) {
  return h("div", { class: "empty" }, h("h2", {}, title), h("p", {}, advice), row(actions));
}

/**
 * Makes a table, which scrolls sideways if it is too wide.
 * @param {string[]} headers
 * @param {Child[][]} rows Each row has one child for each cell.
 */
export function table(headers, rows) {
  const headerCells = headers.map((text) => h("th", { scope: "col" }, text));
  const head = h("thead", {}, h("tr", {}, headerCells));
  const body = h("tbody", {}, rows.map(tableRow));
  return h("div", { class: "table" }, h("table", {}, head, body));
}

/** @param {Child[]} contents */
function tableRow(contents) {
  const cells = contents.map((content) => h("td", {}, content));
  return h("tr", {}, cells);
}
