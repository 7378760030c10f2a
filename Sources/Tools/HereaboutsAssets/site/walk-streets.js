// Streets for a map that follows the reader. An ordinary map asks for each tile as it comes into view, which would
// trace them. This one fetches every tile of an area at once, in a fixed order, and asks for nothing afterwards.
import { h } from "../editor/dom.js";
import { toLatLng } from "../editor/geometry.js";
import { page, siteAddress } from "./page.js";

const TILE_PIXELS = 256;
/** Closer than this, the base map shows little more. */
const MOST_DETAILED_ZOOM = 17;
/** Below this zoom, side streets have no names. */
const LEAST_WALKING_ZOOM = 15;
/** The most detailed zoom is fetched with the two above it, so that names stay legible when the reader zooms out. */
const ZOOM_COUNT = 3;
const MOST_TILES = 200;
/** Providers forbid bulk downloads, so one is asked for no more than a large screen would show. */
const MOST_TILES_OF_PROVIDER = 40;
/** Few enough that one reader cannot fill the server's queue for drawing. */
const TILES_AT_ONCE = 4;

/** A walk's *square* is a tile of this zoom, which is 9.8 km wide at the equator and 7.5 km in Philadelphia. */
const SQUARE_ZOOM = 12;
/** A quarter of a square is added on each side, for a walk that starts near an edge. The tiles then number 196. */
const SQUARE_MARGIN_PIXELS = TILE_PIXELS / 4 - 1;

/** @typedef {{x: number, y: number, z: number}} MapTile */

const baseMap = page.site.base_map;
/** Undefined unless the site draws its own base map. */
const ownBounds =
  baseMap?.south_west &&
  baseMap.north_east &&
  L.latLngBounds(toLatLng(baseMap.south_west), toLatLng(baseMap.north_east));

export const hasOwnStreets = Boolean(ownBounds);

/**
 * The area of a walk, which is the same for everyone who starts in one square.
 * @param {Point} start
 * @returns {any} Leaflet's bounds.
 */
export function squareAround(start) {
  const corner = tileAt(toLatLng(start), SQUARE_ZOOM).multiplyBy(TILE_PIXELS);
  const margin = [SQUARE_MARGIN_PIXELS, SQUARE_MARGIN_PIXELS];
  const corners = [corner.subtract(margin), corner.add([TILE_PIXELS, TILE_PIXELS]).add(margin)];
  return L.latLngBounds(corners.map((pixel) => L.CRS.EPSG3857.pointToLatLng(pixel, SQUARE_ZOOM)));
}

/**
 * The site's whole map if that is small enough to fetch, since the requests then say nothing at all.
 * @param {any} square
 */
export function streetsForWalk(square) {
  return ownBounds && closestZoom(ownBounds) >= LEAST_WALKING_ZOOM ? ownBounds : square;
}

/**
 * Fetches the streets of an area, and draws them.
 * @param {LeafletMap} map
 * @param {any} area Leaflet's bounds.
 * @param {(address: string) => Promise<string | undefined>} [copyOf] Gives the address of a copy of one of the site's
 *   own tiles.
 * @returns {{layer: LeafletLayer, zoom: number, loaded: Promise<unknown>}} `zoom` is the most detailed one.
 */
export function addFixedStreets(map, area, copyOf) {
  const zoom = closestZoom(area);
  const tiles = baseMap ? tilesOf(area, zoom) : [];
  const images = new Map(tiles.map((tile) => [keyOf(tile), h("img", { alt: "", hidden: true })]));

  const layer = L.gridLayer({ maxNativeZoom: zoom, minNativeZoom: zoom - ZOOM_COUNT + 1, className: "streets fixed" });
  // An image that is moved into the page is not fetched again.
  layer.createTile = (/** @type {MapTile} */ tile) => h("div", {}, images.get(keyOf(tile)));
  layer.addTo(map);

  async function loadRemaining() {
    for (let tile = tiles.shift(); tile; tile = tiles.shift()) {
      const address = hasOwnStreets && copyOf ? await copyOf(addressOf(tile)) : addressOf(tile);
      const image = images.get(keyOf(tile));
      if (address && image) await loadImage(image, address);
    }
  }
  return { layer, zoom, loaded: Promise.all(Array.from({ length: TILES_AT_ONCE }, loadRemaining)) };
}

/** @param {any} area */
function closestZoom(area) {
  const mostTiles = hasOwnStreets ? MOST_TILES : MOST_TILES_OF_PROVIDER;
  let zoom = Math.min(baseMap?.closest_zoom ?? Infinity, MOST_DETAILED_ZOOM);
  while (zoom >= ZOOM_COUNT && tileCount(area, zoom) > mostTiles) zoom -= 1;
  return zoom;
}

/**
 * @param {any} area
 * @param {number} zoom
 */
function tileCount(area, zoom) {
  const sizes = tileRanges(area, zoom).map(({ first, last }) => (last.x - first.x + 1) * (last.y - first.y + 1));
  return sizes.reduce((sum, size) => sum + size);
}

/**
 * Lists an area's tiles, coarsest first, without those that the site's own map does not reach.
 * @param {any} area
 * @param {number} zoom
 */
function tilesOf(area, zoom) {
  /** @type {MapTile[]} */
  const tiles = [];
  for (const { first, last, z } of tileRanges(area, zoom)) {
    for (let y = first.y; y <= last.y; y++) {
      for (let x = first.x; x <= last.x; x++) tiles.push({ x, y, z });
    }
  }
  if (!ownBounds) return tiles;
  return tiles.filter(({ x, y, z }) => {
    const drawn = L.bounds(tileAt(ownBounds.getNorthWest(), z), tileAt(ownBounds.getSouthEast(), z));
    return drawn.contains([x, y]);
  });
}

/**
 * @param {any} area
 * @param {number} zoom The most detailed.
 */
function tileRanges(area, zoom) {
  const zooms = Array.from({ length: ZOOM_COUNT }, (_, index) => zoom - ZOOM_COUNT + 1 + index);
  return zooms.map((z) => ({ first: tileAt(area.getNorthWest(), z), last: tileAt(area.getSouthEast(), z), z }));
}

/**
 * @param {LeafletLatLng} position
 * @param {number} zoom
 */
function tileAt(position, zoom) {
  return L.CRS.EPSG3857.latLngToPoint(position, zoom).divideBy(TILE_PIXELS).floor();
}

/** @param {MapTile} tile */
function keyOf({ x, y, z }) {
  return `${z}/${x}/${y}`;
}

/** @param {MapTile} tile */
function addressOf(tile) {
  // `r` asks for double density, and `s` is a provider's subdomain.
  const address = L.Util.template(baseMap?.tiles, { ...tile, r: L.Browser.retina ? "@2x" : "", s: "a" });
  return hasOwnStreets ? siteAddress(address) : address;
}

/**
 * A tile that fails stays hidden.
 * @param {HTMLImageElement} image
 * @param {string} address
 */
async function loadImage(image, address) {
  const outcome = await new Promise((resolve) => {
    image.onload = resolve;
    image.onerror = resolve;
    image.src = address;
  });
  image.hidden = outcome.type === "error";
}
