// A tour's route: the line through its stops on the map, and its length and walking time.
//
// `L` is the global of Leaflet, the map library.
import { h, setChildren } from "./dom.js";
import { metersBetween, toLatLng } from "./geometry.js";
import { COLORS, marker } from "./map-layers.js";
import { joinPresent, pluralize } from "./text.js";
import { small } from "./widgets.js";

/** An easy walk, at 4.5 km/h. */
const METERS_PER_MINUTE = 75;
const MINUTES_PER_HOUR = 60;
const METERS_PER_KILOMETER = 1000;
const METERS_PER_MILE = 1609.344;

const LINE_STYLE = { color: COLORS.orange, weight: 3, dashArray: "2 7", interactive: false, className: "tour-route" };
const NUMBER_PIXELS = 24;
const STRAIGHT_LINES_NOTE = "Measured in straight lines. By the streets it is longer, and the stops take time too.";

/** Draws the route, and keeps a sentence about it up to date. */
export class TourRoute {
  summary = h("div", { class: "tour-summary", role: "status" });
  #layer;

  /** @param {LeafletMap} map */
  constructor(map) {
    this.#layer = L.layerGroup().addTo(map);
  }

  /**
   * Replaces what is drawn.
   * @param {Place[]} stops
   */
  draw(stops) {
    this.#layer.clearLayers();
    for (const [index, stop] of stops.entries()) {
      // A circle has its number on the handle at its centre, and a polygon has no such handle.
      if (!stop.polygons) continue;
      marker(stop, { widthPixels: NUMBER_PIXELS, label: index + 1, interactive: false }).addTo(this.#layer);
    }

    this.summary.hidden = stops.length < 2;
    if (this.summary.hidden) return;
    L.polyline(stops.map(toLatLng), LINE_STYLE).addTo(this.#layer);
    const meters = lengthMeters(stops);
    const facts = [pluralize(stops.length, "stop"), formatLength(meters), `${formatWalkingTime(meters)} on foot`];
    setChildren(this.summary, h("strong", {}, facts.join(" · ")), small(STRAIGHT_LINES_NOTE));
  }
}

/** @param {Place[]} stops */
function lengthMeters(stops) {
  const legs = stops.slice(1).map((stop, previousIndex) => metersBetween(stops[previousIndex], stop));
  return legs.reduce((total, meters) => total + meters, 0);
}

/** @param {number} meters */
function formatLength(meters) {
  return `${(meters / METERS_PER_KILOMETER).toFixed(1)} km (${(meters / METERS_PER_MILE).toFixed(1)} mi)`;
}

/** @param {number} meters */
function formatWalkingTime(meters) {
  const minutes = Math.max(Math.round(meters / METERS_PER_MINUTE), 1);
  const hours = Math.floor(minutes / MINUTES_PER_HOUR);
  const minutesOver = minutes % MINUTES_PER_HOUR;
  return joinPresent([hours > 0 && `${hours} h`, minutesOver > 0 && `${minutesOver} min`], " ");
}
