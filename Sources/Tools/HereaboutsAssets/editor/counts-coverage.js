// The part of the Counts page that shows how many live stories each part of town has, as a map and as a list.
//
// `L` is the global of Leaflet, the map library.
import { api } from "./api.js";
import { h, setChildren } from "./dom.js";
import { row } from "./layout.js";
import { createMap, fitToPlaces } from "./map.js";
import { addTooltip, COLORS, placeOutline } from "./map-layers.js";
import { canActAs, session } from "./session.js";
import { pluralize } from "./text.js";
import { button, link, small, softText, table } from "./widgets.js";

/** @typedef {Place & {title: string, count: number}} District A neighbourhood, or a square of a grid. */

/** A district takes the first shade whose `most` is not below its count. Fewer stories give a stronger shade. */
const SHADES = [
  { most: 0, label: "None", color: COLORS.red, fillOpacity: 0.45 },
  { most: 2, label: "1 or 2", color: COLORS.amber, fillOpacity: 0.35 },
  { most: 9, label: "3 to 9", color: COLORS.grey, fillOpacity: 0.2 },
  { most: Infinity, label: "10 or more", color: COLORS.blue, fillOpacity: 0.15 },
];

const NEIGHBORHOODS_NOTE =
  "The neighbourhoods are OpenStreetMap's. A circle has no outline there, and gets the stories nearest to it.";

/**
 * Fetches the counts and shows them.
 * @param {HTMLElement} holder It must be in the document already.
 * @param {AbortSignal} signal The map is removed when this fires.
 */
export async function showCoverage(holder, signal) {
  /** @type {{is_grid: boolean, districts: District[]}} */
  const { is_grid: isGrid, districts } = await api.get("/coverage");
  if (signal.aborted) return;
  if (districts.length === 0) {
    setChildren(holder, softText("This needs a live story, a home area or a local map."));
    return;
  }

  const mapHolder = h("div", { class: "inset-map" });
  const panes = h("div", { class: "coverage" }, mapHolder);
  setChildren(holder, legend(), panes, isGrid ? gridNote() : small(NEIGHBORHOODS_NOTE));
  const map = createMap(mapHolder, session.site, signal);
  // The wheel scrolls the page, of which the map is only a part.
  map.scrollWheelZoom.disable();
  const outlines = districts.map((district) => drawDistrict(district, map));
  const rows = districts.map((district, index) => districtCells(district, map, outlines[index]));
  panes.append(table([isGrid ? "Square" : "Neighbourhood", "Live stories"], rows));
  map.invalidateSize();
  map.fitBounds(L.featureGroup(outlines).getBounds(), { animate: false });
}

/**
 * @param {District} district
 * @param {LeafletMap} map
 * @returns {LeafletLayer}
 */
function drawDistrict(district, map) {
  const { color, fillOpacity } = SHADES.find(({ most }) => district.count <= most) ?? SHADES[0];
  const outline = placeOutline(district, { color, fillOpacity, weight: 1, interactive: true });
  addTooltip(outline, `${district.title}: ${pluralize(district.count, "story", "stories")}`);
  return outline.addTo(map);
}

/**
 * @param {District} district
 * @param {LeafletMap} map
 * @param {LeafletLayer} outline
 * @returns {Child[]}
 */
function districtCells(district, map, outline) {
  function showOnMap() {
    fitToPlaces(map, [district]);
    map.eachLayer((/** @type {LeafletLayer} */ layer) => layer.closeTooltip());
    outline.openTooltip();
  }

  return [button(district.title, showOnMap, { class: "quiet" }), district.count.toLocaleString()];
}

function legend() {
  const keys = SHADES.map(({ label, color }) => {
    const swatch = h("span", { class: "swatch" });
    swatch.style.background = color;
    return h("span", {}, swatch, label);
  });
  return row(softText("Live stories:"), keys);
}

function gridNote() {
  const mapLink = canActAs("admin") ? link("local map", "#/settings/map") : "local map";
  return small(
    "The squares are lettered from the west and numbered from the north. With a ",
    mapLink,
    " that has neighbourhoods, this counts by those.",
  );
}
