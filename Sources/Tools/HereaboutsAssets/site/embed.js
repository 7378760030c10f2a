// The map in another site's frame: of one story or tour, of a topic, or of everything.
//
// Nothing in it scrolls, and its map leaves the wheel and a single finger alone, so the article round it always scrolls.
// One story at a time is shown under the map.
import { h, setChildren } from "../editor/dom.js";
import { card } from "./cards.js";
import { recheckOften, showMostOf, showViewInAddress } from "./first-view.js";
import { addBaseMap, createMap, fitToPlaces, markPlaces } from "./map.js";
import { nearestFirst } from "./nearness.js";
import { element, say, siteAddress } from "./page.js";
import { storyPath } from "./paths.js";
import { locateReader, ReaderPoint } from "./reader-point.js";
import { StoryIndex } from "./story-index.js";
import { StoryPins } from "./story-pins.js";

const MESSAGE_KEYS_BY_STATUS = new Map([
  [404, "story.unknown"],
  [410, "story.takenDown"],
]);
const FIRST_SERVER_ERROR_STATUS = 500;

export async function showEmbed() {
  document.body.classList.add("embed");
  // The page's heading is kept, for a screen reader.
  element("main").prepend(...element("pane").querySelectorAll("h1"));
  document.addEventListener("click", openOutsideFrame);
  const carousel = new Carousel(element("pane"));
  const map = createMap(element("map"), { isInScrollingPage: true });
  const parameters = new URLSearchParams(location.search);
  const storyId = parameters.get("story");

  try {
    if (storyId) await showStory(storyId, map, carousel);
    else await showTopic(parameters.get("topic") || undefined, map, carousel);
  } catch {
    fitToPlaces(map, []);
    carousel.showMessage(say("front.failed"));
  }
  addBaseMap(map);
}

/**
 * @param {string} id
 * @param {LeafletMap} map
 * @param {Carousel} carousel
 */
async function showStory(id, map, carousel) {
  const address = siteAddress(`stories/${storyPath(id)}/story.json`);
  /** @type {RequestInit} */
  const options = { cache: "no-cache", credentials: "omit" };
  const response = await fetch(address, options);
  const text = await response.text();
  // A story that is corrected, withdrawn or published while the article is open is shown as it then is.
  recheckOften(async () => {
    const again = await fetch(address, options).catch(() => undefined);
    if (again && again.status < FIRST_SERVER_ERROR_STATUS && (await again.text()) !== text) location.reload();
  });
  if (!response.ok) {
    fitToPlaces(map, []);
    carousel.showMessage(say(MESSAGE_KEYS_BY_STATUS.get(response.status) ?? "front.failed"));
    return;
  }
  /** @type {{story: PageStory, briefs: Brief[]}} */
  const { story, briefs } = JSON.parse(text);
  const [own, ...nearby] = briefs;

  for (const pin of markPlaces(map, story)) pin.on("click", () => carousel.select(own));
  showViewInAddress(map);
  const pins = new StoryPins(map, ([chosen]) => carousel.select(chosen));
  pins.show(story.tour ? [] : nearby);
  carousel.onStep = (shown) => (shown === own ? fitToPlaces(map, story.places) : pins.goTo(shown));
  carousel.onSelect = (shown) => pins.highlight(shown === own ? undefined : shown);
  carousel.ownStory = story.tour ? undefined : own;
  carousel.show(story.tour ? [own] : briefs);
}

/**
 * @param {string | undefined} topic
 * @param {LeafletMap} map
 * @param {Carousel} carousel
 */
async function showTopic(topic, map, carousel) {
  const index = new StoryIndex();
  await index.load();
  let stories = index.matching({ topic });
  if (!showViewInAddress(map)) showMostOf(map, stories);

  const pins = new StoryPins(map, (chosen) => carousel.show(chosen.length === 1 ? stories : chosen, chosen[0]));
  carousel.onStep = (shown) => pins.goTo(shown);
  carousel.onSelect = (shown) => pins.highlight(shown);
  pins.show(stories);
  carousel.show(stories);

  const readerPoint = new ReaderPoint(map);
  const showNearReader = async () => {
    const point = await locateReader();
    if (!point) {
      carousel.showMessage(say("front.noPosition"));
      return;
    }
    // Moving the map to the nearest stories would fetch the streets round the reader.
    carousel.onStep = () => {};
    readerPoint.mark(point, say("front.you"));
    carousel.showNear(stories, point);
  };
  const nearButton = h("button", { class: "button", onclick: showNearReader }, say("front.nearMe"));
  if (mayAskForPosition()) document.querySelector(".masthead nav")?.prepend(nearButton);

  recheckOften(async () => {
    const hasChanged = await index.load().catch(() => false);
    if (!hasChanged && index.matching({ topic }).length === stories.length) return;
    stories = index.matching({ topic });
    pins.show(stories);
    carousel.show(stories);
  });
}

/** A frame may ask only if the page round it has allowed that. Only some browsers say so beforehand. */
function mayAskForPosition() {
  return /** @type {any} */ (document).featurePolicy?.allowsFeature("geolocation") ?? true;
}

/**
 * Opens a link in a new tab. WordPress's frames may open none, but it follows a link to this site when it is sent a message
 * with the secret that it put in the frame's address.
 * @param {MouseEvent} event
 */
function openOutsideFrame({ target }) {
  const link = target instanceof HTMLElement ? target.closest("a") : null;
  if (!link || link.getAttribute("href")?.startsWith("#")) return;
  link.target = "_blank";
  const secret = /secret=(\w+)/.exec(location.hash)?.[1];
  if (secret) window.parent.postMessage({ message: "link", value: link.href, secret }, "*");
}

/** Shows one of some stories, with buttons for the one before and the one after. */
class Carousel {
  #holder;
  /** @type {{story: Brief, meters?: number}[]} */
  #entries = [];
  #position = 0;
  #card = h("ol", { class: "cards", "aria-live": "polite" });
  #counter = h("span");
  #steps;
  /**
   * The story of the article that the frame is in.
   * @type {Brief | undefined}
   */
  ownStory;
  /**
   * Called when a story is shown for any reason.
   * @type {(story: Brief) => void}
   */
  onSelect = () => {};
  /**
   * Called when the reader steps to a story.
   * @type {(story: Brief) => void}
   */
  onStep = () => {};

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.#holder = holder;
    const previous = h("button", { "aria-label": say("embed.previous"), onclick: () => this.#step(-1) }, "‹");
    const next = h("button", { "aria-label": say("embed.next"), onclick: () => this.#step(1) }, "›");
    this.#steps = h("div", { class: "steps" }, previous, this.#counter, next);
    setChildren(holder);
    const walkLink = document.querySelector(".masthead nav a");
    walkLink?.replaceWith(h("a", { class: "button", href: siteAddress("") }, say("embed.open")));
  }

  /**
   * @param {Brief[]} stories
   * @param {Brief} [first] The one to show.
   */
  show(stories, first = stories[0]) {
    this.#entries = stories.map((story) => ({ story }));
    this.select(first);
  }

  /**
   * @param {Brief[]} stories
   * @param {Point} point
   */
  showNear(stories, point) {
    this.#entries = nearestFirst(stories, point);
    this.select(this.#entries[0]?.story);
  }

  /** @param {Brief | undefined} story */
  select(story) {
    this.#position = this.#entries.findIndex((entry) => entry.story === story);
    if (!story || this.#position < 0) {
      this.showMessage(say("front.empty"));
      return;
    }
    const count = this.#entries.length;
    const kicker = story === this.ownStory ? say("embed.thisStory") : undefined;
    setChildren(this.#card, card(story, { meters: this.#entries[this.#position].meters, kicker }));
    setChildren(this.#counter, say("embed.position", { number: this.#position + 1, count }));
    this.#steps.hidden = count === 1;
    // Putting the buttons back while they are there would take the focus from them.
    if (!this.#card.isConnected) setChildren(this.#holder, this.#card, this.#steps);
    this.onSelect(story);
  }

  /** @param {string} text */
  showMessage(text) {
    setChildren(this.#holder, h("p", { class: "note", role: "status" }, text));
  }

  /** @param {number} offset */
  #step(offset) {
    const count = this.#entries.length;
    const { story } = this.#entries[(this.#position + offset + count) % count];
    this.select(story);
    this.onStep(story);
  }
}
