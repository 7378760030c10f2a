// The names that the site's local map gives to pins, such as "Clark Park". They are only for editors to read: none is
// stored or published.
import { api } from "./api.js";
import { session } from "./session.js";
import { externalLink, small } from "./widgets.js";

/** Whether the site has a local map, which is built from an extract of OpenStreetMap. */
export function hasLocalMap() {
  return session.site.map_extent !== undefined;
}

/** Makes the credit that OpenStreetMap's licence asks for wherever its data shows. */
export function openStreetMapCredit() {
  return small(externalLink("© OpenStreetMap contributors", "https://www.openstreetmap.org/copyright"));
}

/** Looks up the names of positions, and remembers them. */
export class PlaceNames {
  /** @type {Map<string, string>} */
  #namesByPosition = new Map();

  /**
   * Empty if the position has not been looked up, or the map has nothing near it.
   * @param {Point} point
   */
  nameOf(point) {
    return this.#namesByPosition.get(positionKey(point)) ?? "";
  }

  /**
   * Asks the server about the positions that are new. A failure is ignored, since a place can do without its name.
   * @param {Point[]} places
   */
  async lookUp(places) {
    const unknown = places.filter((place) => !this.#namesByPosition.has(positionKey(place)));
    if (!hasLocalMap() || unknown.length === 0) return;
    const points = unknown.map(({ lat, lon }) => ({ lat, lon }));
    /** @type {{names: string[]}} */
    const { names } = await api.post("/search/names", { points }).catch(() => ({ names: [] }));
    for (const [index, name] of names.entries()) this.#namesByPosition.set(positionKey(points[index]), name);
  }
}

/** @param {Point} point */
function positionKey({ lat, lon }) {
  return `${lat},${lon}`;
}
