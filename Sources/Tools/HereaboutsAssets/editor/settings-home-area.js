// The map on the Site tab with which an admin sets the home area: the circle that the site covers.
// `L` is the global of Leaflet, the map library.
import { h } from "./dom.js";
import { toLatLng, toPoint } from "./geometry.js";
import { row } from "./layout.js";
import { fitToPlaces } from "./map.js";
import { COLORS, placeOutline } from "./map-layers.js";
import { createSearchableMap } from "./map-search.js";
import { setUnsavedWork } from "./navigation.js";
import { button, small } from "./widgets.js";

/** The zoom level at which a search result is shown: a town with its surroundings. */
const REGION_ZOOM = 10;

/** The share of the map's height that the circle's diameter takes, so that its whole outline is in view. */
const SHARE_OF_VIEW = 0.95;

/** The largest circle that the server accepts (`GeoCircle.largestRadiusMeters`). */
const LARGEST_HOME_RADIUS_METERS = 2_000_000;

/** A map with two buttons. Put `elements` in the document, and then call `showMap`. */
export class HomeAreaEditor {
  /**
   * The home area as it has been edited. Undefined means none.
   * @type {Place | undefined}
   */
  area;

  #storedArea;
  #mapHolder = h("div", { class: "inset-map" });
  /** @type {LeafletMap} */
  #map;
  /** @type {LeafletLayer} */
  #outlineLayer;

  /** @param {Place | undefined} storedArea */
  constructor(storedArea) {
    this.#storedArea = storedArea;
    const buttons = row(
      button("Use this view as the home area", () => this.#setArea(circleInView(this.#map))),
      button("Have no home area", () => this.#setArea(undefined), { class: "quiet" }),
      small("Then save the settings. An imported row outside the area waits on the Review page."),
    );
    this.elements = [this.#mapHolder, buttons];
    this.area = storedArea;
  }

  /**
   * Makes the map, which Leaflet can do only once its holder is in the document.
   * @param {AbortSignal} signal The map is removed when this fires.
   */
  showMap(signal) {
    const { map } = createSearchableMap(this.#mapHolder, signal, (found) => {
      map.setView(toLatLng(found), REGION_ZOOM, { animate: false });
    });
    this.#map = map;
    this.#outlineLayer = L.layerGroup().addTo(map);
    this.#drawOutline();
    if (this.area) fitToPlaces(map, [this.area]);
  }

  /** @param {Place | undefined} area */
  #setArea(area) {
    this.area = area;
    if (area !== this.#storedArea) setUnsavedWork(true);
    this.#drawOutline();
  }

  #drawOutline() {
    this.#outlineLayer.clearLayers();
    if (this.area) placeOutline(this.area, { color: COLORS.blue }).addTo(this.#outlineLayer);
  }
}

/**
 * A circle that is centred on the map's view, and reaches nearly to the top of that view.
 * @param {LeafletMap} map
 * @returns {Place}
 */
function circleInView(map) {
  const center = map.getCenter();
  const metersToTop = center.distanceTo([map.getBounds().getNorth(), center.lng]);
  const radius = Math.min(Math.round(metersToTop * SHARE_OF_VIEW), LARGEST_HOME_RADIUS_METERS);
  return { ...toPoint(center), radius };
}
