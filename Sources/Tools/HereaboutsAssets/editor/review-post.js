// The panel under the Review page's map for a post, which is a story that came with no location. It has the places that
// the post's words name, the post's text, and the name that placing it will teach.
import { api } from "./api.js";
import { h, setChildren } from "./dom.js";
import { input } from "./fields.js";
import { row } from "./layout.js";
import { storyPageHash } from "./navigation.js";
import { openStreetMapCredit } from "./place-names.js";
import { decisionRow } from "./review-details.js";
import { suggestionButton } from "./suggestions.js";
import { asSentence, joinPresent, safeWebAddress } from "./text.js";
import { formatDate } from "./time.js";
import { externalLink, keyCap, link, notice, small, softText } from "./widgets.js";

/** The server refuses a longer name. */
const LONGEST_NAME = 100;

const NOTHING_FOUND = "No place was found. Select its name in the text, and then click the map or search.";
const NOT_SEARCHED = "It has no coordinates and no address, and its text has not been searched yet.";

/** Stays in the page from one pin to the next, so that the text keeps its scrolling and the name its focus. */
export class PostPanel {
  #actions;
  /** The id of the story that is shown. */
  #storyId = "";
  /**
   * The story's paragraphs. Empty until they have been fetched.
   * @type {string[]}
   */
  #paragraphs = [];
  /** The words of the chosen suggestion, which are marked in the text. */
  #markedWords = "";
  /** Whether the name is the editor's own, and not a suggestion's. */
  #isNameTyped = false;
  #isPost = false;

  #header = h("header");
  #suggestions = h("div", { class: "stack" });
  #text = h("div", { class: "post-text stack", role: "document", "aria-label": "Its text", "aria-live": "off" });
  #buttons = h("div");
  #nameInput = input("name", "", {
    maxlength: LONGEST_NAME,
    placeholder: "A name to learn for this place",
    "aria-label": "A name to learn for this place",
  });
  element = h(
    "div",
    { class: "post" },
    this.#header,
    this.#suggestions,
    this.#text,
    h("footer", { class: "row" }, this.#buttons, h("label", { class: "row grow" }, small("Learn as"), this.#nameInput)),
  );

  /** @param {import("./review-details.js").ReviewActions} actions */
  constructor(actions) {
    this.#actions = actions;
    for (const part of [this.#header, this.#text]) part.addEventListener("pointerup", () => this.#takeSelectedWords());
    this.#nameInput.addEventListener("input", () => {
      this.#isNameTyped = true;
    });
    this.#nameInput.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.repeat) actions.place();
    });
  }

  /** The name to learn for the pin. Undefined if there is none, or if the selected item is not a post. */
  get name() {
    return (this.#isPost && this.#nameInput.value.trim()) || undefined;
  }

  /**
   * Starts afresh with a newly selected item, which need not be a post.
   * @param {ReviewItem | undefined} item
   * @param {Candidate | Suggestion | undefined} candidate Where its pin starts.
   */
  start(item, candidate) {
    this.#isPost = item?.finding !== undefined;
    this.#isNameTyped = false;
    if (!item || !this.#isPost) return;
    const { story } = item.rows[0];
    if (story.id !== this.#storyId) this.#loadText(story.id);
    setChildren(this.#header, header(story));
    this.offerName(candidate);
  }

  /**
   * Offers a suggestion's words as the name to learn, unless the editor has given a name.
   * @param {Candidate | Suggestion | undefined} candidate Undefined for a pin that is at none of the suggestions.
   */
  offerName(candidate) {
    const suggestion = candidate && "words" in candidate ? candidate : undefined;
    if (!this.#isNameTyped) this.#nameInput.value = suggestion?.is_name ? suggestion.words : "";
    if (!candidate && this.#isNameTyped) return;
    this.#markedWords = suggestion?.words ?? "";
    this.#renderText();
  }

  /**
   * @param {ReviewItem} item
   * @param {Pin | undefined} pin
   */
  render(item, pin) {
    const buttons = /** @type {Suggestion[]} */ (item.candidates).map((suggestion, index) => {
      const hasPin = suggestion.lat === pin?.lat && suggestion.lon === pin.lon;
      const choose = () => this.#actions.chooseCandidate(index);
      // The number is also the key that chooses this place.
      return suggestionButton(suggestion, keyCap(index + 1), choose, { "aria-pressed": String(hasPin) });
    });
    setChildren(
      this.#suggestions,
      item.caution && notice("warn", `Read it first: ${item.caution}.`),
      buttons,
      buttons.length > 0 ? openStreetMapCredit() : softText(item.finding === "unread" ? NOT_SEARCHED : NOTHING_FOUND),
    );
    setChildren(this.#buttons, decisionRow(item, pin, this.#actions));
  }

  /** @param {string} storyId */
  async #loadText(storyId) {
    this.#storyId = storyId;
    this.#paragraphs = [];
    const { text } = await api
      .get(`/stories/${encodeURIComponent(storyId)}/text`)
      .catch((error) => ({ text: asSentence(`its text could not be fetched: ${error.message}`) }));
    // The editor may have moved on meanwhile.
    if (storyId !== this.#storyId) return;
    this.#paragraphs = text.split("\n").filter(Boolean);
    this.#renderText();
  }

  #renderText() {
    const paragraphs = this.#paragraphs.map((paragraph) => h("p", {}, withMarks(paragraph, this.#markedWords)));
    setChildren(this.#text, paragraphs);
    this.#text.scrollTop = this.#text.querySelector("mark")?.parentElement?.offsetTop ?? 0;
  }

  #takeSelectedWords() {
    const words = document.getSelection()?.toString().trim() ?? "";
    if (words === "" || words.length > LONGEST_NAME) return;
    this.#nameInput.value = words;
    this.#isNameTyped = true;
  }
}

/**
 * @param {StoryWithoutPlaces} story
 * @returns {Child}
 */
function header(story) {
  const address = safeWebAddress(story.link);
  const facts = joinPresent([story.published && formatDate(story.published), ...(story.categories ?? [])], " · ");
  return [
    h("h2", {}, story.title),
    row(
      facts && small(facts),
      address && small(externalLink("Read the post", address)),
      small(link("Edit the story", storyPageHash(story.id))),
    ),
  ];
}

/**
 * Marks some words wherever a paragraph has them.
 * @param {string} paragraph
 * @param {string} words "" marks nothing.
 * @returns {Child}
 */
function withMarks(paragraph, words) {
  if (words === "") return paragraph;
  return paragraph.split(words).map((between, index) => [index > 0 && h("mark", {}, words), between]);
}
