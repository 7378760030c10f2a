// Draws places on a map with handles, by which an editor moves and resizes circles and reshapes polygons.
//
// Each polygon is a list of "rings", which are its outline and then its holes. A ring is a list of [longitude,
// latitude] pairs.
import { circleBounds, metersBetween, toLatLng, toPoint, toPolygonLatLngs } from "./geometry.js";
import { COLORS, marker, placeOutline } from "./map-layers.js";
import { SMALLEST_RADIUS_METERS } from "./place-fields.js";

/** The fewest corners that a polygon can have. */
export const FEWEST_CORNERS = 3;

/**
 * Too many handles would bury the map, so this one number sets two limits:
 * - If there are more places than this, no place gets handles.
 * - A place with more corners than this, such as an imported boundary, gets no handles.
 */
const MOST_HANDLES = 150;

const OUTLINE_STYLE = { color: COLORS.orange };
// These are options for `marker`. The classes are in maps.css, and a marker without one is orange.
const CENTER_HANDLE = { widthPixels: 24, title: "Drag to move" };
const RIM_HANDLE = { className: "handle", widthPixels: 16, title: "Drag to resize" };
const CORNER_HANDLE = { className: "handle", widthPixels: 14, title: "Drag to move, or double-click to remove" };
const MIDPOINT_HANDLE = { className: "handle slight", widthPixels: 10, title: "Add a corner" };

/**
 * Sets a polygon's `lat`, `lon` and `radius` to the circle round it, as the server will. A circle is left as it is.
 * @param {Place} place
 */
export function updateBoundingCircle(place) {
  if (!place.polygons) return;
  // This outline is only measured and never drawn, so it needs no style.
  const bounds = placeOutline(place, {}).getBounds();
  const center = bounds.getCenter();
  Object.assign(place, toPoint(center));
  place.radius = Math.round(center.distanceTo(bounds.getNorthEast()));
}

/** The layer of a map that holds editable places. Dragging a handle changes the place's own object. */
export class ShapeHandles {
  #layer;
  #onChange;

  /**
   * @param {LeafletMap} map
   * @param {(place: Place) => void} onChange Called when a change is complete. It should call `draw` again.
   */
  constructor(map, onChange) {
    this.#layer = L.layerGroup().addTo(map);
    this.#onChange = onChange;
  }

  /**
   * Replaces what is drawn.
   * @param {Place[]} places
   * @param {boolean} [isNumbered] Whether circles show their numbers. By default they do if there are several places.
   */
  draw(places, isNumbered = places.length > 1) {
    this.#layer.clearLayers();
    for (const [index, place] of places.entries()) {
      const outline = placeOutline(place, OUTLINE_STYLE).addTo(this.#layer);
      if (places.length > MOST_HANDLES) continue;
      if (place.polygons) {
        this.#addPolygonHandles(place, place.polygons, outline);
      } else {
        this.#addCircleHandles(place, outline, isNumbered ? index + 1 : "");
      }
    }
  }

  /**
   * @param {Place} place
   * @param {LeafletLayer} outline
   * @param {string | number} label
   */
  #addCircleHandles(place, outline, label) {
    const rimHandle = this.#addDraggable(place, eastRim(place), RIM_HANDLE, (point) => {
      place.radius = Math.max(Math.round(metersBetween(place, point)), SMALLEST_RADIUS_METERS);
      outline.setRadius(place.radius);
    });
    const center = { lat: place.lat, lon: place.lon };
    this.#addDraggable(place, center, { ...CENTER_HANDLE, label }, (point) => {
      Object.assign(place, point);
      outline.setLatLng(toLatLng(place));
      rimHandle.setLatLng(toLatLng(eastRim(place)));
    });
  }

  /**
   * @param {Place} place
   * @param {Ring[][]} polygons The same array as `place.polygons`, which is known here to be defined.
   * @param {LeafletLayer} outline
   */
  #addPolygonHandles(place, polygons, outline) {
    const rings = polygons.flat();
    if (rings.flat().length > MOST_HANDLES) return;
    const redrawOutline = () => outline.setLatLngs(toPolygonLatLngs(polygons));
    for (const ring of rings) {
      for (let index = 0; index < cornerCount(ring); index++) {
        this.#addCornerHandle(place, ring, index, redrawOutline);
        this.#addMidpointHandle(place, ring, index);
      }
    }
  }

  /**
   * Adds the handle that moves or removes a corner.
   * @param {Place} place
   * @param {Ring} ring
   * @param {number} index
   * @param {() => void} redrawOutline
   */
  #addCornerHandle(place, ring, index, redrawOutline) {
    const handle = this.#addDraggable(place, cornerAt(ring, index), CORNER_HANDLE, (point) => {
      ring[index] = [point.lon, point.lat];
      closeRing(ring);
      redrawOutline();
    });
    handle.on("dblclick", () => {
      if (cornerCount(ring) > FEWEST_CORNERS) ring.splice(index, 1);
      closeRing(ring);
      this.#finishChange(place);
    });
  }

  /**
   * Adds the handle, halfway from a corner to the next, that makes a new corner there.
   * @param {Place} place
   * @param {Ring} ring
   * @param {number} index
   */
  #addMidpointHandle(place, ring, index) {
    const corner = cornerAt(ring, index);
    const next = cornerAt(ring, index + 1);
    const midpoint = { lat: (corner.lat + next.lat) / 2, lon: (corner.lon + next.lon) / 2 };
    const handle = marker(midpoint, MIDPOINT_HANDLE).addTo(this.#layer);
    handle.on("click", () => {
      ring.splice(index + 1, 0, [midpoint.lon, midpoint.lat]);
      // The new corner is on an existing edge, so the bounding circle needs no update.
      this.#onChange(place);
    });
  }

  /**
   * @param {Place} place The place that the handle changes.
   * @param {Point} position
   * @param {import("./map-layers.js").MarkerOptions} options
   * @param {(point: Point) => void} onDrag Called all through a drag.
   * @returns {LeafletLayer}
   */
  #addDraggable(place, position, options, onDrag) {
    const handle = marker(position, { ...options, draggable: true });
    handle.on("drag", () => onDrag(toPoint(handle.getLatLng())));
    handle.on("dragend", () => this.#finishChange(place));
    return handle.addTo(this.#layer);
  }

  /** @param {Place} place */
  #finishChange(place) {
    updateBoundingCircle(place);
    this.#onChange(place);
  }
}

/**
 * The point of a circle's edge that is due east of its centre.
 * @param {Place} circle
 * @returns {Point}
 */
function eastRim(circle) {
  return { lat: circle.lat, lon: circleBounds(circle, circle.radius).getEast() };
}

/**
 * A ring has one more position than corners, since its last position repeats its first.
 * @param {Ring} ring
 */
function cornerCount(ring) {
  return ring.length - 1;
}

/**
 * @param {Ring} ring
 * @param {number} index
 * @returns {Point}
 */
function cornerAt(ring, index) {
  const [lon, lat] = ring[index];
  return { lat, lon };
}

/**
 * Makes a ring's last position repeat its first again, after the first may have changed.
 * @param {Ring} ring
 */
function closeRing(ring) {
  ring[ring.length - 1] = ring[0];
}
