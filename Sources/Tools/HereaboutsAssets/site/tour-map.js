// The map of a tour: its route, its numbered stops and the reader.
import { circleBounds, toLatLng, toPoint } from "../editor/geometry.js";
import { addBaseMap, createMap, fitToPlaces, outline, pin } from "./map.js";
import { element, say } from "./page.js";
import { ReaderMarker } from "./walk-marker.js";
import { addFixedStreets } from "./walk-streets.js";

/** The streets that are fetched reach this far past the stops, for detours and for the way to the start. */
const MARGIN_METERS = 400;

/** @typedef {import("./tour-progress.js").TourProgress} TourProgress */

export class TourMap {
  #map = createMap(element("map"), { isInScrollingPage: true });
  #reader = new ReaderMarker(this.#map);
  #stopsLayer = L.layerGroup().addTo(this.#map);
  /** @type {LeafletLayer | undefined} */
  #streets;
  #progress;
  /** A square round all the stops. */
  #area;

  /** @param {TourProgress} progress */
  constructor(progress) {
    this.#progress = progress;
    const route = L.polyline(progress.stops.map(toLatLng), { className: "route", interactive: false });
    const bounds = route.getBounds();
    const radiusMeters = bounds.getCenter().distanceTo(bounds.getNorthEast());
    this.#area = circleBounds(toPoint(bounds.getCenter()), radiusMeters + MARGIN_METERS);
    fitToPlaces(this.#map, progress.stops);
    route.addTo(this.#map);
  }

  /** Draws streets in the usual way, for someone who is only looking. */
  addOrdinaryStreets() {
    this.#streets = addBaseMap(this.#map);
  }

  /**
   * Changes to streets that are all fetched now, and resolves when they have been.
   * @param {(address: string) => Promise<string | undefined>} copyOf
   */
  async addFixedStreets(copyOf) {
    this.#streets?.remove();
    const { layer, loaded } = addFixedStreets(this.#map, this.#area, copyOf);
    this.#streets = layer;
    await loaded;
  }

  /** @param {boolean} isRunning */
  showStops(isRunning) {
    this.#stopsLayer.clearLayers();
    const next = isRunning ? this.#progress.next : undefined;
    if (next) outline(next).addTo(this.#stopsLayer);
    for (const stop of this.#progress.stops) {
      const state = stop === next ? "next" : this.#progress.stateOf(stop);
      const name = say("tour.numbered", { number: stop.number, title: stop.title });
      const label = state === "waiting" ? name : `${name} (${say(`tour.state.${state}`)})`;
      const className = { next: "next", waiting: "", played: "done", skipped: "done" }[state];
      const marker = pin(stop, { label, text: stop.number, className });
      marker.on("click", () => goToListItem(stop.number)).addTo(this.#stopsLayer);
    }
    if (!isRunning) this.#reader.hide();
  }

  /** @param {Fix} fix */
  showReader(fix) {
    // A reader who is still far away is better served by a view of the tour.
    this.#reader.show(fix, this.#area.contains(toLatLng(fix)));
  }
}

/** @param {number} number */
function goToListItem(number) {
  const item = element(`stop-${number}`);
  item.tabIndex = -1;
  item.focus();
}
