// Makes a Leaflet map, with or without a base map, for the editor's pages.
//
// The base map is the picture of streets, which the server draws from its local map, unless an admin has chosen a
// provider or none. `L` is Leaflet's global object.
import { serverAddress } from "./addresses.js";
import { h } from "./dom.js";
import { circleBounds, toLatLng, toPoint } from "./geometry.js";
import { safeWebAddress } from "./text.js";
import { externalLink } from "./widgets.js";

// Zoom levels. Each shows half the width of the one before.
const WORLD_ZOOM = 2;
const CONTINENT_ZOOM = 3;
const COUNTRY_ZOOM = 6;
const CITY_ZOOM = 12;
const STREET_ZOOM = 17;
const CLOSEST_ZOOM = 19;

/** A latitude and longitude round which a map of the world shows most of the land. */
const WORLD_CENTER = [25, 0];
const TILE_PIXELS = 256;

const OPEN_STREET_MAP_CREDIT = "© OpenStreetMap contributors";
const OPEN_STREET_MAP_CREDIT_ADDRESS = "https://www.openstreetmap.org/copyright";

const FIT_PADDING_PIXELS = 50;
/** How much ground to show round a point that has no radius. */
const POINT_RADIUS_METERS = 100;

/** A map is removed only after this delay, because Leaflet ends a zoom on a timer that fails if the map has gone. */
const REMOVAL_DELAY_MS = 400;

/**
 * Where the last page's map was looking, for the next page's to start from.
 * @type {{center: LeafletLatLng, zoom: number} | undefined}
 */
let lastView;

/**
 * Makes a map that fills an element.
 * @param {HTMLElement} holder It must be in the document already, so that Leaflet can measure it.
 * @param {Site} site
 * @param {AbortSignal} signal The map is removed when this fires.
 * @returns {LeafletMap}
 */
export function createMap(holder, site, signal) {
  if (typeof L === "undefined") throw new Error("the map library could not be loaded. Reload the page");
  const label = "Map. Arrow keys move it, and plus and minus zoom.";
  const element = h("div", { class: "map", role: "application", "aria-label": label });
  holder.classList.add("map-holder");
  holder.prepend(element);

  const map = L.map(element, {
    minZoom: WORLD_ZOOM,
    maxZoom: CLOSEST_ZOOM,
    // Leaflet repeats the world sideways. This jumps back to the original when the person pans onto a copy.
    worldCopyJump: true,
    zoomAnimation: !matchMedia("(prefers-reduced-motion)").matches,
  });
  setFirstView(map, site);
  coordinateGrid(map).addTo(map);
  addBaseMapAndCredits(map, site);
  L.control.scale().addTo(map);

  const resizeObserver = new ResizeObserver(() => map.invalidateSize());
  resizeObserver.observe(element);
  // A signal that has fired already will not call the listener.
  if (signal.aborted) removeMap(map, resizeObserver);
  signal.addEventListener("abort", () => removeMap(map, resizeObserver));
  return map;
}

/**
 * Moves and zooms a map to show some places whole. With no places, the map stays as it is.
 * @param {LeafletMap} map
 * @param {(Point & {radius?: number})[]} places
 */
export function fitToPlaces(map, places) {
  if (places.length === 0) return;
  const boxes = places.map((place) => circleBounds(place, place.radius ?? POINT_RADIUS_METERS));
  const bounds = boxes.reduce((union, box) => union.extend(box));
  map.fitBounds(bounds, { padding: [FIT_PADDING_PIXELS, FIT_PADDING_PIXELS], maxZoom: STREET_ZOOM, animate: false });
}

/**
 * Calls a function whenever the person picks a point: by a click, or by Enter for the middle of the map.
 * @param {LeafletMap} map
 * @param {(point: Point) => void} onPick
 */
export function onPointPicked(map, onPick) {
  map.on("click", (/** @type {LeafletEvent} */ event) => onPick(toPoint(event.latlng)));
  /** @type {HTMLElement} */
  const element = map.getContainer();
  element.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target === element) onPick(toPoint(map.getCenter()));
  });
}

/**
 * @param {LeafletMap} map
 * @param {Site} site
 */
function setFirstView(map, site) {
  // `home` is the circle that the site covers, if an admin has set one.
  if (lastView) {
    map.setView(lastView.center, lastView.zoom);
  } else if (site.home) {
    fitToPlaces(map, [site.home]);
  } else if (site.own_base_map) {
    map.fitBounds(boundsOf(site.own_base_map), { animate: false });
  } else {
    map.setView(WORLD_CENTER, WORLD_ZOOM);
  }
}

/**
 * Leaflet takes a credit as markup. Each is built as an element first, which escapes the site's text.
 * @param {LeafletMap} map
 * @param {Site} site
 */
function addBaseMapAndCredits(map, site) {
  if (site.own_base_map) {
    const credit = externalLink(OPEN_STREET_MAP_CREDIT, OPEN_STREET_MAP_CREDIT_ADDRESS);
    // With `bounds`, Leaflet asks for no tile outside the map. It fills in {r} with "@2x" on a dense screen.
    const options = { maxZoom: CLOSEST_ZOOM, bounds: boundsOf(site.own_base_map), attribution: credit.outerHTML };
    L.tileLayer(serverAddress(site.own_base_map.tiles), options).addTo(map);
    // This credit covers the geocoder's data too.
    return;
  }
  if (site.map_tiles) {
    const credit = externalLink(site.map_credit, safeWebAddress(site.map_credit_link));
    L.tileLayer(site.map_tiles, { maxZoom: CLOSEST_ZOOM, attribution: credit.outerHTML }).addTo(map);
  }
  // The geocoder is the service that looks addresses up. It has a credit if its data is OpenStreetMap's.
  if (site.geocoder_credit) {
    const credit = externalLink(site.geocoder_credit, OPEN_STREET_MAP_CREDIT_ADDRESS);
    map.attributionControl.addAttribution(credit.outerHTML);
  }
}

/** @param {{south_west: Point, north_east: Point}} baseMap */
function boundsOf(baseMap) {
  return L.latLngBounds(toLatLng(baseMap.south_west), toLatLng(baseMap.north_east));
}

/**
 * Makes a layer of squares, each labelled with its corner's coordinates. It shows wherever no base map covers it.
 * @param {LeafletMap} map
 * @returns {LeafletLayer}
 */
function coordinateGrid(map) {
  const Grid = L.GridLayer.extend({
    /** @param {{x: number, y: number, z: number}} tile Its column, row and zoom level. */
    createTile({ x, y, z }) {
      const corner = map.unproject([x * TILE_PIXELS, y * TILE_PIXELS], z);
      const decimals = gridDecimals(z);
      const label = `${corner.lat.toFixed(decimals)}, ${corner.lng.toFixed(decimals)}`;
      // A graticule is a map's grid of latitudes and longitudes.
      return h("div", { class: "graticule", "aria-hidden": "true" }, label);
    },
  });
  return new Grid({ maxZoom: CLOSEST_ZOOM, zIndex: 0 });
}

/**
 * How many decimal places the grid's labels have. Closer squares need more to tell them apart.
 * @param {number} zoom
 */
function gridDecimals(zoom) {
  if (zoom > CITY_ZOOM) return 4;
  if (zoom > COUNTRY_ZOOM) return 2;
  return 0;
}

/**
 * @param {LeafletMap} map
 * @param {ResizeObserver} resizeObserver
 */
function removeMap(map, resizeObserver) {
  // A view of the whole world would be a worse start for the next map than the home area.
  if (map.getZoom() > CONTINENT_ZOOM) lastView = { center: map.getCenter(), zoom: map.getZoom() };
  resizeObserver.disconnect();
  // Until it is removed, the map must not go on panning or call the old page's listeners.
  map.stop();
  map.off();
  setTimeout(() => map.remove(), REMOVAL_DELAY_MS);
}
