// The fields of a place: its texts, and a circle's position and radius, which do by keyboard what dragging does.
import { field, input } from "./fields.js";
import { LARGEST_LATITUDE, LARGEST_LONGITUDE } from "./geometry.js";
import { narrowFieldColumns } from "./layout.js";
import { pluralize } from "./text.js";
import { softText } from "./widgets.js";

/** Phones often miss a place with a smaller radius than this, or report an arrival before the person is there. */
export const SMALLEST_RELIABLE_RADIUS_METERS = 100;
/** The radius of a new place. */
export const DEFAULT_RADIUS_METERS = 100;
export const SMALLEST_RADIUS_METERS = 1;
/** The same as the server's limit, which is `largestRadiusMeters` in Story+Limits.swift. */
export const LARGEST_RADIUS_METERS = 50_000;

/** @typedef {{label: string, key: "lat" | "lon" | "radius", min: number, max: number}} CircleField */

/** @type {CircleField[]} */
const CIRCLE_FIELDS = [
  { label: "Latitude", key: "lat", min: -LARGEST_LATITUDE, max: LARGEST_LATITUDE },
  { label: "Longitude", key: "lon", min: -LARGEST_LONGITUDE, max: LARGEST_LONGITUDE },
  { label: "Radius, m", key: "radius", min: SMALLEST_RADIUS_METERS, max: LARGEST_RADIUS_METERS },
];

/**
 * Makes the fields for a place's shape, which change the place as they are typed in. A polygon has no fields, and gets
 * only a line that counts its corners.
 * @param {Place} place
 * @param {() => void} onChange
 * @param {string} [namePrefix] Goes before each field's name, to match the names in the server's errors, as
 *   "places[0]." does in "places[0].radius". An error is then shown at its field.
 */
export function shapeFields(place, onChange, namePrefix = "") {
  if (place.polygons) return softText(`A polygon of ${pluralize(cornerCount(place.polygons), "corner")}.`);

  const fields = CIRCLE_FIELDS.map(({ label, key, min, max }) => {
    const control = input(namePrefix + key, place[key], { type: "number", step: "any", required: true, min, max });
    control.addEventListener("input", () => {
      if (!control.validity.valid) return;
      place[key] = control.valueAsNumber;
      onChange();
    });
    return field(label, control);
  });
  return narrowFieldColumns(fields);
}

/**
 * Makes an input that changes one of a place's texts or addresses as it is typed in.
 * @param {Place} place
 * @param {"title" | "blurb" | "image" | "audio"} key
 * @param {string} namePrefix
 * @param {Attributes} [attributes]
 */
export function placeTextInput(place, key, namePrefix, attributes = {}) {
  const control = input(namePrefix + key, place[key], attributes);
  control.addEventListener("input", () => {
    place[key] = control.value || undefined;
  });
  return control;
}

/** @param {Ring[][]} polygons Each is a list of rings: its outline, and then its holes. */
function cornerCount(polygons) {
  const rings = polygons.flat();
  // Each ring ends by repeating its first corner.
  return rings.reduce((total, ring) => total + ring.length - 1, 0);
}
