// The point that "Near me" or a typed address stands for. It never leaves the browser.
//
// Moving the map there would fetch the streets round it, which shows their server roughly where it is. So on a site with
// streets the map moves only when the reader asks, and then to a point of a grid.
import { toLatLng } from "../editor/geometry.js";
import { MINUTE_MS, SECOND_MS } from "../editor/timers.js";
import { ABOVE_OTHER_PINS, NEIGHBORHOOD_ZOOM, pin } from "./map.js";
import { page } from "./page.js";

const GEOLOCATION_OPTIONS = { timeout: 15 * SECOND_MS, maximumAge: MINUTE_MS };
/** The grid's squares are this wide, which is at most 1.2 km. */
const GRID_PIXELS = 128;

/** @returns {Promise<Point | undefined>} Undefined if the browser gives no position. */
export function locateReader() {
  return new Promise((resolve) => {
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => resolve({ lat: coords.latitude, lon: coords.longitude }),
      () => resolve(undefined),
      GEOLOCATION_OPTIONS,
    );
  });
}

/** Marks the point on a map. */
export class ReaderPoint {
  #map;
  /** @type {LeafletLayer | undefined} */
  #marker;
  /** Whether the map has yet to move to the point. */
  isZoomOffered = false;

  /** @param {LeafletMap} map */
  constructor(map) {
    this.#map = map;
  }

  /**
   * @param {Point} point
   * @param {string} label
   */
  mark(point, label) {
    this.clear();
    this.#marker = pin(point, { label, className: "you" }).setZIndexOffset(ABOVE_OTHER_PINS).addTo(this.#map);
    this.isZoomOffered = page.site.base_map !== undefined;
    if (!this.isZoomOffered) this.#map.setView(toLatLng(point), NEIGHBORHOOD_ZOOM, { animate: false });
  }

  /** Everyone in the same square gets the same view, and so fetches the same streets. */
  zoomIn() {
    this.isZoomOffered = false;
    const pixel = this.#map.project(this.#marker.getLatLng(), NEIGHBORHOOD_ZOOM);
    const gridPixel = pixel.divideBy(GRID_PIXELS).round().multiplyBy(GRID_PIXELS);
    this.#map.setView(this.#map.unproject(gridPixel, NEIGHBORHOOD_ZOOM), NEIGHBORHOOD_ZOOM, { animate: false });
  }

  clear() {
    this.#marker?.remove();
    this.isZoomOffered = false;
  }
}
