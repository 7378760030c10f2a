// Distances on the ground, as the Swift engine measures them. See rules-judge.js.

const EARTH_RADIUS_METERS = 6_371_008.8;
const RADIANS_PER_DEGREE = Math.PI / 180;
const METERS_PER_DEGREE = EARTH_RADIUS_METERS * RADIANS_PER_DEGREE;

/** @typedef {{x: number, y: number}} FlatPoint */

/**
 * The distance in metres, by the haversine formula.
 * @param {Point} from
 * @param {Point} to
 */
export function distance(from, to) {
  const northTerm = Math.sin(((to.lat - from.lat) * RADIANS_PER_DEGREE) / 2) ** 2;
  const eastTerm = Math.sin(((to.lon - from.lon) * RADIANS_PER_DEGREE) / 2) ** 2;
  const narrowing = Math.cos(from.lat * RADIANS_PER_DEGREE) * Math.cos(to.lat * RADIANS_PER_DEGREE);
  return 2 * EARTH_RADIUS_METERS * Math.asin(Math.min(Math.sqrt(northTerm + narrowing * eastTerm), 1));
}

/**
 * How far the phone must have moved between two fixes, even if each is off by its whole accuracy.
 * @param {Fix} from
 * @param {Fix} to
 */
export function leastMetersMoved(from, to) {
  return Math.max(distance(from, to) - from.accuracy - to.accuracy, 0);
}

/**
 * Metres from a point to a place's edge, which are negative inside it. Infinity if that is more than `reachMeters`.
 * @param {Place} place
 * @param {Point} point
 * @param {number} reachMeters
 */
export function edgeDistance(place, point, reachMeters) {
  // Latitude alone rules out most of a city's places, at little cost.
  if (Math.abs(place.lat - point.lat) * METERS_PER_DEGREE > place.radius + reachMeters) return Infinity;
  const toCircle = distance(place, point) - place.radius;
  if (toCircle > reachMeters) return Infinity;
  if (!place.polygons) return toCircle;

  const toPolygons = Math.min(...place.polygons.map((rings) => polygonDistance(rings, point)));
  return toPolygons > reachMeters ? Infinity : toPolygons;
}

/**
 * @param {Ring[]} rings The outline, and then the holes.
 * @param {Point} point
 */
function polygonDistance(rings, point) {
  const flatRings = rings.map((ring) => ring.map(([lon, lat]) => project({ lat, lon }, point)));
  const [outline, ...holes] = flatRings;
  if (outline.some((corner) => Number.isNaN(corner.x))) return Infinity;

  const nearest = flatRings
    .flatMap(edgesOf)
    .reduce((least, edge) => Math.min(least, distanceFromOrigin(edge)), Infinity);
  const meters = EARTH_RADIUS_METERS * Math.atan(nearest);
  return holdsOrigin(outline) && !holes.some(holdsOrigin) ? -meters : meters;
}

/**
 * Puts a point on a flat map that touches the Earth at `origin`. This is the gnomonic projection, in which the shortest
 * line between two corners stays straight. A point on the far side of the Earth gets NaN.
 * @param {Point} point
 * @param {Point} origin
 * @returns {FlatPoint} In Earth radii.
 */
function project(point, origin) {
  const latitude = point.lat * RADIANS_PER_DEGREE;
  const originLatitude = origin.lat * RADIANS_PER_DEGREE;
  const turn = (point.lon - origin.lon) * RADIANS_PER_DEGREE;
  const outwards = Math.cos(latitude) * Math.cos(turn);

  const up = Math.sin(originLatitude) * Math.sin(latitude) + Math.cos(originLatitude) * outwards;
  if (up <= 0) return { x: NaN, y: NaN };
  const east = Math.cos(latitude) * Math.sin(turn);
  const north = Math.cos(originLatitude) * Math.sin(latitude) - Math.sin(originLatitude) * outwards;
  return { x: east / up, y: north / up };
}

/** @param {FlatPoint[]} ring Its last corner repeats its first. */
function edgesOf(ring) {
  return ring.slice(1).map((end, index) => ({ start: ring[index], end }));
}

/** @param {{start: FlatPoint, end: FlatPoint}} edge */
function distanceFromOrigin({ start, end }) {
  const across = end.x - start.x;
  const up = end.y - start.y;
  const squaredLength = across ** 2 + up ** 2;
  const shareOfLine = squaredLength > 0 ? -(start.x * across + start.y * up) / squaredLength : 0;
  const share = Math.min(Math.max(shareOfLine, 0), 1);
  return Math.hypot(start.x + share * across, start.y + share * up);
}

/**
 * The origin is inside a ring if a ray from it, to the east, crosses an odd number of edges.
 * @param {FlatPoint[]} ring
 */
function holdsOrigin(ring) {
  const crossed = edgesOf(ring).filter(({ start, end }) => {
    if (start.y > 0 === end.y > 0) return false;
    const share = start.y / (start.y - end.y);
    return start.x + share * (end.x - start.x) > 0;
  });
  return crossed.length % 2 === 1;
}
