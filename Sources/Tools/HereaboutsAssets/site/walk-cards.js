// The cards of the stories that a walk has told. They have no photos, since fetching one would trace the reader.
import { h, setChildren } from "../editor/dom.js";
import { element, formatDate, say, siteAddress } from "./page.js";
import { storyPath } from "./paths.js";
import { bringIntoView } from "./walk-signals.js";

export class WalkCards {
  /** The stories of the last arrival, which go above the map. */
  latest = h("div", { class: "walk-latest" });
  #earlier = h("section", { class: "walk-earlier" });
  /**
   * The stories that each fix told, newest first.
   * @type {Arrival[][]}
   */
  #arrivals = [];

  constructor() {
    element("map").after(this.#earlier);
  }

  /** @param {Arrival[]} told */
  add(told) {
    this.#arrivals.unshift(told);
    this.#draw();
    bringIntoView(this.latest);
  }

  /**
   * Takes away the cards of stories that were withdrawn, and corrects the rest.
   * @param {Story[]} stories
   */
  update(stories) {
    const before = JSON.stringify(this.#arrivals);
    this.#arrivals = this.#arrivals.map((told) => told.flatMap((arrival) => asNowPublished(arrival, stories)));
    // Drawing again would take the keyboard's focus from a link.
    if (JSON.stringify(this.#arrivals) !== before) this.#draw();
  }

  #draw() {
    const [latest = [], ...rest] = this.#arrivals;
    setChildren(
      this.latest,
      latest.map((arrival) => card(arrival, "h2")),
    );
    const earlier = rest.flat().map((arrival) => card(arrival, "h3"));
    setChildren(this.#earlier, earlier.length > 0 && h("h2", {}, say("walk.earlier")), earlier);
  }
}

/**
 * @param {Arrival} arrival
 * @param {Story[]} stories
 * @returns {Arrival[]}
 */
function asNowPublished(arrival, stories) {
  const story = stories.find(({ id }) => id === arrival.story.id);
  const place = story?.places.find(({ id }) => id === arrival.place.id);
  return story && place ? [{ story, place }] : [];
}

/** @param {Arrival} arrival */
export function titleOf({ story, place }) {
  return place.title ?? story.title;
}

/**
 * The story opens in another tab, so that the walk goes on.
 * @param {Story} story
 * @param {Child} text
 */
export function storyLink(story, text) {
  const address = siteAddress(`stories/${storyPath(story.id)}`);
  const warning = h("span", { class: "visually-hidden" }, ` ${say("walk.newTab")}`);
  return h("a", { href: address, target: "_blank", rel: "noopener" }, text, warning);
}

/**
 * @param {Arrival} arrival
 * @param {"h2" | "h3"} heading
 */
function card(arrival, heading) {
  const { story, place } = arrival;
  const blurb = place.blurb ?? story.blurb;
  return h(
    "article",
    { class: "walk-card" },
    story.published && h("p", { class: "walk-kicker" }, formatDate(new Date(story.published))),
    h(heading, {}, titleOf(arrival)),
    blurb && h("p", { class: "walk-text" }, blurb),
    h("p", { class: "walk-link" }, storyLink(story, say(story.tour ? "walk.openTour" : "walk.read"))),
  );
}
