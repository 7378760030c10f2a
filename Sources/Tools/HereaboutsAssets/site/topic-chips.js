// The row of buttons by which a reader chooses a topic.
import { h, setChildren } from "../editor/dom.js";
import { say } from "./page.js";
import { TOURS } from "./story-index.js";
import { fold } from "./text-search.js";

/** The other topics are in a menu. */
const MOST_CHIPS = 6;
const MOST_IN_MENU = 300;

/**
 * @param {HTMLElement} holder
 * @param {import("./story-index.js").StoryIndex} index
 * @param {string | undefined} chosen
 * @param {(topic: string | undefined) => void} onChoose
 */
export function showTopics(holder, index, chosen, onChoose) {
  const hadFocus = holder.contains(document.activeElement);
  /** @param {string | undefined} topic */
  const isChosen = (topic) => fold(topic ?? "") === fold(chosen ?? "") && (topic === TOURS) === (chosen === TOURS);
  /** @type {(topic: string | undefined, label: string) => HTMLElement} */
  const chip = (topic, label) =>
    h("button", { type: "button", "aria-pressed": String(isChosen(topic)), onclick: () => onChoose(topic) }, label);

  const shown = index.topics.slice(0, MOST_CHIPS);
  if (chosen !== undefined && chosen !== TOURS && !shown.some(isChosen)) shown.unshift(chosen);
  const hasChoice = shown.length > 0 || index.hasTours;
  setChildren(
    holder,
    hasChoice && chip(undefined, say("front.allTopics")),
    index.hasTours && chip(TOURS, say("front.tours")),
    shown.map((topic) => chip(topic, topic)),
    index.topics.length > MOST_CHIPS && menu(index.topics.slice(MOST_CHIPS, MOST_IN_MENU), onChoose),
  );

  const pressed = holder.querySelector("[aria-pressed=true]");
  if (hadFocus && pressed instanceof HTMLElement) pressed.focus();
}

/**
 * @param {string[]} topics
 * @param {(topic: string) => void} onChoose
 */
function menu(topics, onChoose) {
  const options = topics
    .toSorted((first, second) => first.localeCompare(second))
    .map((topic) => new Option(topic, topic));
  const label = say("front.moreTopics");
  const select = h("select", { "aria-label": label }, new Option(label, ""), options);
  select.addEventListener("change", () => onChoose(select.value));
  return select;
}
