// The entry point of /reader, the public map of the live stories. Like a phone, it downloads stories and finds what
// is near by itself, so the reader's position is never sent to the server.
//
// A story is "live" while it is published and between its start and its end. The `Catalog` fetches and keeps the live
// stories. If they are many, it fetches only the tiles (squares of the map) in view, which shows the server roughly
// where the reader is looking.
//
// `L` is the global of Leaflet, the map library.
import { h, setChildren } from "./dom.js";
import { LARGEST_LATITUDE, LARGEST_LONGITUDE, metersBetween, toLatLng, toPoint, visibleExtent } from "./geometry.js";
import { row, sidePanel } from "./layout.js";
import { createMap, NEIGHBORHOOD_ZOOM } from "./map.js";
import { COLORS } from "./map-layers.js";
import { Catalog } from "./reader-catalog.js";
import { describeStory, storyList } from "./reader-list.js";
import { debounce, MINUTE_MS, SECOND_MS } from "./timers.js";
import { button, emptyState } from "./widgets.js";

/** @typedef {import("./reader-list.js").VisiblePlace} VisiblePlace */

/** How soon an open page drops a story that has been withdrawn or has expired, and shows a correction. */
const REVALIDATE_INTERVAL_MS = MINUTE_MS;

/** How long the map must be still before the stories in view are fetched. */
const MAP_PAUSE_MS = 100;

const GEOLOCATION_OPTIONS = { timeout: 15 * SECOND_MS, maximumAge: MINUTE_MS };

/** The map is centred on a reader only to this many pixels, which is at most 1.2 km. */
const CENTER_GRID_PIXELS = 128;

/** If more places than this are in view, only the nearest get a dot. */
const MOST_DOTS = 5000;
const DOT_STYLE = { radius: 7, color: "#fff", weight: 2, fillOpacity: 1 };

/** A list of the nearest stories, beside a map with a dot for each place in view. */
class ReaderPage {
  #catalog = new Catalog();
  /**
   * Where the reader is, once they have asked for the stories near them.
   * @type {Point | undefined}
   */
  #readerPosition;
  /** Counts the updates, so that a slow one cannot replace a later one. */
  #latestUpdateNumber = 0;
  /**
   * A summary of what is on the page. An update with the same summary draws nothing, since drawing would close an open
   * popup.
   */
  #drawnSummary = "";
  #site;

  #status = h("small", { role: "status" });
  #list = h("div", { class: "scroll" });
  #map;
  #dotLayer;
  /** One canvas draws thousands of dots more quickly than an element for each would. */
  #dotRenderer;

  /**
   * @param {HTMLElement} root
   * @param {Site} site
   */
  constructor(root, site) {
    this.#site = site;
    const locateButton = button("Stories near me", () => this.#locateReader(), { class: "primary" });
    const header = [row(h("h1", { class: "grow" }, site.name), locateButton), this.#status];
    const mapHolder = h("div");
    setChildren(root, sidePanel({ header, body: this.#list }), mapHolder);

    // `createMap` and `debounce` take a signal that tells them to clean up. This page is never left, so it never fires.
    const { signal } = new AbortController();
    // `site.start` is the position of some live story, and `site.home` is the circle that the site covers. The map
    // should open on a story if there is one. `createMap` would prefer `home` to `start`, so it is given no `home`
    // then.
    const home = site.start ? undefined : site.home;
    this.#map = createMap(mapHolder, { ...site, home }, signal);
    this.#dotLayer = L.layerGroup().addTo(this.#map);
    this.#dotRenderer = L.canvas();
    applyViewInUrl(this.#map);

    const updateSoon = debounce(MAP_PAUSE_MS, signal, () => this.update());
    this.#map.on("moveend", updateSoon);
  }

  /** Fetches the stories in view, unless the catalogue has them already, and shows them. */
  async update() {
    this.#latestUpdateNumber += 1;
    const updateNumber = this.#latestUpdateNumber;
    let stories;
    try {
      stories = await this.#catalog.storiesIn(visibleExtent(this.#map));
    } catch {
      if (updateNumber === this.#latestUpdateNumber) this.#showFailure();
      return;
    }
    if (updateNumber === this.#latestUpdateNumber) this.#show(stories);
  }

  /** Asks the server whether the stories have changed, unless the page is hidden. */
  async revalidate() {
    if (document.hidden) return;
    // A catalogue fetches each file only once, so it takes a new one to see changes.
    this.#catalog = new Catalog();
    await this.update();
  }

  /** Stories that cannot be checked are taken off the page, since any of them may have been withdrawn. */
  #showFailure() {
    this.#drawnSummary = "";
    this.#dotLayer.clearLayers();
    const retryButton = button("Try again", () => this.update());
    setChildren(this.#list, emptyState("The stories could not be loaded", "Check your connection.", retryButton));
  }

  /** @param {Story[] | undefined} stories Undefined if the view is too wide to fetch. */
  #show(stories) {
    const isTooWide = stories === undefined;
    const readerInView = this.#readerPositionIfInView();
    const visiblePlaces = this.#placesInView(stories ?? [], readerInView ?? toPoint(this.#map.getCenter()));

    const summary = JSON.stringify({
      isTooWide,
      readerPosition: this.#readerPosition,
      readerInView,
      stories: [...new Set(visiblePlaces.map((visible) => visible.story))],
      placeIds: visiblePlaces.map((visible) => visible.place.id),
    });
    if (summary === this.#drawnSummary) return;
    this.#drawnSummary = summary;

    this.#drawDots(visiblePlaces);
    if (visiblePlaces.length > 0) {
      setChildren(this.#list, storyList(visiblePlaces, this.#site, readerInView !== undefined));
    } else if (isTooWide) {
      setChildren(this.#list, emptyState("Zoom in to see stories", "Or ask for those near you."));
    } else {
      setChildren(this.#list, emptyState("No stories here", "Move the map, or zoom out."));
    }
  }

  #readerPositionIfInView() {
    const position = this.#readerPosition;
    if (!position) return undefined;
    return this.#map.getBounds().contains(toLatLng(position)) ? position : undefined;
  }

  /**
   * @param {Story[]} stories
   * @param {Point} origin The point that distances are measured from.
   * @returns {VisiblePlace[]} The nearest first.
   */
  #placesInView(stories, origin) {
    const bounds = this.#map.getBounds();
    const visiblePlaces = [];
    for (const story of stories) {
      if (hasExpired(story)) continue;
      for (const place of story.places) {
        if (!bounds.contains(toLatLng(place))) continue;
        visiblePlaces.push({ story, place, meters: metersBetween(place, origin) });
      }
    }
    return visiblePlaces.sort((first, second) => first.meters - second.meters);
  }

  /** @param {VisiblePlace[]} visiblePlaces */
  #drawDots(visiblePlaces) {
    this.#dotLayer.clearLayers();
    for (const visible of visiblePlaces.slice(0, MOST_DOTS)) {
      const dot = this.#addDot(visible.place, COLORS.orange);
      dot.bindPopup(() => describeStory(visible, this.#site));
    }
    if (this.#readerPosition) this.#addDot(this.#readerPosition, COLORS.blue).bindTooltip("You");
  }

  /**
   * @param {Point} point
   * @param {string} fillColor
   * @returns {LeafletLayer}
   */
  #addDot(point, fillColor) {
    const style = { ...DOT_STYLE, fillColor, renderer: this.#dotRenderer };
    return L.circleMarker(toLatLng(point), style).addTo(this.#dotLayer);
  }

  #locateReader() {
    setChildren(this.#status, "Finding where you are…");
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => this.#moveToReader({ lat: coords.latitude, lon: coords.longitude }),
      () => setChildren(this.#status, "Your browser did not give a position. You can still move the map."),
      GEOLOCATION_OPTIONS,
    );
  }

  /** @param {Point} position */
  async #moveToReader(position) {
    this.#readerPosition = position;
    // If the server cannot say whether it uses tiles, the note assumes that it does, so as not to promise the reader
    // more privacy than they have.
    const usesTiles = await this.#catalog.usesTiles().catch(() => true);
    setChildren(this.#status, privacyNote(usesTiles, this.#site));
    this.#map.setView(this.#centerNear(position), NEIGHBORHOOD_ZOOM, { animate: false });
    await this.update();
  }

  /**
   * Where to centre the map for a reader. The base map's tiles that are fetched would give away an exact centre, so it
   * is the nearest point of a grid. Everyone who is near that point then fetches the same tiles.
   * @param {Point} position
   */
  #centerNear(position) {
    if (!this.#site.own_base_map && !this.#site.map_tiles) return toLatLng(position);
    const pixel = this.#map.project(toLatLng(position), NEIGHBORHOOD_ZOOM);
    const gridPixel = pixel.divideBy(CENTER_GRID_PIXELS).round().multiplyBy(CENTER_GRID_PIXELS);
    return this.#map.unproject(gridPixel, NEIGHBORHOOD_ZOOM);
  }
}

/** @param {Story} story */
function hasExpired({ end }) {
  if (!end) return false;
  return Date.parse(end) <= Date.now();
}

/**
 * Tells the reader who learns what about where they are.
 * @param {boolean} usesTiles
 * @param {Site} site
 * @returns {Child}
 */
function privacyNote(usesTiles, site) {
  const seesView = usesTiles || site.own_base_map !== undefined;
  const aboutServer = seesView
    ? "Your exact position is not sent to us. We see which part of the map is shown."
    : "Your position is not sent to us.";
  // `site.map_tiles` is the address of a provider's base map, if there is one. Those are not the tiles of stories.
  return [aboutServer, site.map_tiles && " The base map's provider sees which area is shown."];
}

/**
 * Moves the map to the view that the page's URL asks for, if any, as in /reader?lat=39.95&lon=-75.16&zoom=15.
 * @param {LeafletMap} map
 */
function applyViewInUrl(map) {
  const lat = numberInUrl("lat");
  const lon = numberInUrl("lon");
  const zoom = numberInUrl("zoom");
  // A missing number is NaN, which fails these comparisons.
  const isPosition = Math.abs(lat) <= LARGEST_LATITUDE && Math.abs(lon) <= LARGEST_LONGITUDE;
  if (isPosition) map.setView([lat, lon], Number.isFinite(zoom) ? zoom : NEIGHBORHOOD_ZOOM);
}

/**
 * @param {string} name
 * @returns {number} NaN if the page's URL has no such number.
 */
function numberInUrl(name) {
  const query = new URLSearchParams(location.search);
  return parseFloat(query.get(name) ?? "");
}

async function start() {
  const response = await fetch("/reader/site.json");
  /** @type {Site} */
  const site = await response.json();
  document.title = `${site.name}: stories on the map`;

  const page = new ReaderPage(document.getElementById("app") ?? document.body, site);
  setInterval(() => page.revalidate(), REVALIDATE_INTERVAL_MS);
  document.addEventListener("visibilitychange", () => page.revalidate());
  addEventListener("online", () => page.revalidate());
  await page.update();
}

await start();
