// The map of the Review page. It numbers the selected item's suggested positions, and has the pin that places it.
//
// An item is a group of imported rows whose position is in doubt. The editor moves a pin to where the rows belong,
// often to one of the positions that the server suggests (the "candidates"). `L` is the global of the Leaflet map
// library.
import { toLatLng, toPoint } from "./geometry.js";
import { fitToPlaces, onPointPicked } from "./map.js";
import { drawNoAlertAreas } from "./map-areas.js";
import { COLORS, marker, placeOutline } from "./map-layers.js";
import { createSearchableMap } from "./map-search.js";

/** `zIndexOffset` draws it above a suggestion at the same position. */
const PIN_OPTIONS = { widthPixels: 26, label: "✓", draggable: true, zIndexOffset: 500, title: "Drag to move" };

/** Draws what the page tells it to, and reports where the person wants the pin. The page keeps the pin's position. */
export class ReviewMap {
  #map;
  #searchInput;
  #candidateLayer;
  #pinLayer;
  #onPinMoved;
  #onCandidatePicked;

  /**
   * @param {object} options
   * @param {HTMLElement} options.holder The element to draw the map in. It must be in the document already.
   * @param {AbortSignal} options.signal The map is removed when this fires.
   * @param {(point: Point) => void} options.onPinMoved The pin was dragged.
   * @param {(index: number) => void} options.onCandidatePicked A suggested position was clicked.
   * @param {(point: Point) => void} options.onPointPicked Some other point of the map was clicked.
   * @param {(point: Point) => void} options.onFound A search has found a point.
   */
  constructor(options) {
    const { map, searchInput } = createSearchableMap(options.holder, options.signal, options.onFound);
    this.#map = map;
    this.#searchInput = searchInput;
    this.#candidateLayer = L.layerGroup().addTo(map);
    this.#pinLayer = L.layerGroup().addTo(map);
    this.#onPinMoved = options.onPinMoved;
    this.#onCandidatePicked = options.onCandidatePicked;
    onPointPicked(map, options.onPointPicked);
  }

  /** Fetches and draws the no-alert areas: ground, such as a school's, on which a place would not alert. */
  async load() {
    await drawNoAlertAreas(this.#map);
  }

  /**
   * Draws the suggested positions in place of any earlier ones, and does not move the map.
   * @param {Point[]} candidates
   */
  showCandidates(candidates) {
    this.#candidateLayer.clearLayers();
    for (const [index, candidate] of candidates.entries()) {
      // "option" is the class in maps.css for a grey marker.
      const dot = marker(candidate, { className: "option", widthPixels: 22, label: index + 1 });
      dot.on("click", () => this.#onCandidatePicked(index));
      dot.addTo(this.#candidateLayer);
    }
  }

  /**
   * Moves the map to an item's suggested positions, and puts its address in the search box.
   * @param {ReviewItem | undefined} item Undefined if the queue is empty.
   */
  showItem(item) {
    const candidates = item?.candidates ?? [];
    this.showCandidates(candidates);
    this.#searchInput.value = item?.address ?? "";

    // A row with its latitude and longitude swapped has two suggestions, which are too far apart to show together. The
    // first is the corrected position, so the map goes to that one. A post's other places may be across town.
    const showsOnlyFirst = item?.doubt === "swapped" || item?.finding !== undefined;
    const candidatesToFit = showsOnlyFirst ? candidates.slice(0, 1) : candidates;
    fitToPlaces(this.#map, candidatesToFit);
  }

  /** @param {Pin | undefined} pin Undefined takes the pin away. */
  showPin(pin) {
    this.#pinLayer.clearLayers();
    if (!pin) return;
    if (pin.radius) placeOutline({ ...pin, radius: pin.radius }, { color: COLORS.orange }).addTo(this.#pinLayer);
    const pinMarker = marker(pin, PIN_OPTIONS);
    pinMarker.on("dragend", () => this.#onPinMoved(toPoint(pinMarker.getLatLng())));
    pinMarker.addTo(this.#pinLayer);
  }

  /**
   * Moves the map to a point, and zooms it if the point has a radius to show.
   * @param {Pin} point
   */
  moveTo(point) {
    if (point.radius) fitToPlaces(this.#map, [point]);
    else this.#map.panTo(toLatLng(point), { animate: false });
  }

  /** Gives the focus to the map, so that the arrow keys move it. */
  focus() {
    this.#map.getContainer().focus();
  }

  /** Gives the focus to the search box, with its text selected so that typing replaces it. */
  focusSearch() {
    this.#searchInput.focus();
    this.#searchInput.select();
  }
}
