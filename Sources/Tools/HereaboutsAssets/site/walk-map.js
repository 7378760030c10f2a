// The map of a walk: the reader, and the stories that are nearest to them.
import { h, setChildren } from "../editor/dom.js";
import { toLatLng } from "../editor/geometry.js";
import { createMap, pin, STREET_ZOOM } from "./map.js";
import { element, formatDistance, say } from "./page.js";
import { distance } from "./rules-geometry.js";
import { isLive } from "./rules-schedule.js";
import { storyLink, titleOf } from "./walk-cards.js";
import { ReaderMarker } from "./walk-marker.js";
import { addFixedStreets, hasOwnStreets, streetsForWalk } from "./walk-streets.js";

/** Enough to show where to go next, and few enough to pass with the Tab key. */
const MOST_PINS = 20;
/** The nearest stories are found again each time that the reader has come this far. */
const REFRESH_METERS = 25;

export class WalkMap {
  /** Names the nearest story that is still to be told. */
  nearest = h("p", { class: "walk-nearest" });
  #map = createMap(element("map"), { isInScrollingPage: true });
  #reader = new ReaderMarker(this.#map);
  /** @type {LeafletLayer | undefined} */
  #streets;
  /** @type {Map<string, LeafletLayer>} */
  #pins = new Map();
  /** @type {Fix | undefined} */
  #lastRefresh;

  /**
   * Shows the map where a walk starts, and resolves once it has its streets.
   * @param {Fix} start
   * @param {any} square
   */
  async open(start, square) {
    element("map").classList.add("is-open");
    this.#map.invalidateSize().setView(toLatLng(start), STREET_ZOOM, { animate: false });
    // A provider would learn the reader's square, and would allow too few tiles to walk by.
    if (!hasOwnStreets) return;
    this.#streets?.remove();
    const { layer, zoom, loaded } = addFixedStreets(this.#map, streetsForWalk(square));
    this.#streets = layer;
    // Closer than its tiles, a map is blurred.
    this.#map.setZoom(Math.min(zoom, STREET_ZOOM), { animate: false });
    await loaded;
  }

  close() {
    element("map").classList.remove("is-open");
    setChildren(this.nearest);
  }

  /** @param {Fix} fix */
  showReader(fix) {
    this.#reader.show(fix, true);
  }

  /** @param {Fix} fix */
  needsStoriesAt(fix) {
    return !this.#lastRefresh || distance(this.#lastRefresh, fix) >= REFRESH_METERS;
  }

  /**
   * @param {Fix} fix
   * @param {Story[]} stories
   * @param {Set<string>} toldIds
   */
  showStories(fix, stories, toldIds) {
    this.#lastRefresh = fix;
    const nearby = nearestPlaces(fix, stories);
    const next = nearby.find(({ story }) => !toldIds.has(story.id));
    setChildren(
      this.nearest,
      next && say("walk.nearest", { title: titleOf(next), distance: formatDistance(next.meters) }),
    );

    // A pin that is still wanted is kept, so that it keeps its popup and the keyboard's focus.
    const pins = new Map();
    for (const arrival of nearby) {
      const isTold = toldIds.has(arrival.story.id);
      const key = JSON.stringify([arrival.story.id, titleOf(arrival), arrival.place.lat, arrival.place.lon, isTold]);
      pins.set(key, this.#pins.get(key) ?? storyPin(arrival, isTold).addTo(this.#map));
    }
    for (const [key, marker] of this.#pins) {
      if (!pins.has(key)) marker.remove();
    }
    this.#pins = pins;
  }
}

/**
 * The nearest stories that are live, each with its nearest place.
 * @param {Fix} fix
 * @param {Story[]} stories
 */
function nearestPlaces(fix, stories) {
  const places = stories.flatMap((story) =>
    story.places.map((place) => ({ story, place, meters: distance(fix, place) })),
  );
  /** @type {typeof places} */
  const nearest = [];
  for (const candidate of places.sort((first, second) => first.meters - second.meters)) {
    const isNew = !nearest.some(({ story }) => story === candidate.story);
    if (isNew && isLive(candidate.story, fix.time)) nearest.push(candidate);
    if (nearest.length === MOST_PINS) break;
  }
  return nearest;
}

/**
 * @param {Arrival} arrival
 * @param {boolean} isTold
 */
function storyPin(arrival, isTold) {
  const title = titleOf(arrival);
  const look = isTold ? { label: say("walk.toldPin", { title }), text: "✓", className: "done" } : { label: title };
  return pin(arrival.place, look).bindPopup(storyLink(arrival.story, title));
}
