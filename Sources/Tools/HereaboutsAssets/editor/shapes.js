// Dropping, dragging and resizing circles, and drawing and reshaping polygons.
import { button, fill, h } from "./dom.js";
import { latLng, mark, onPick, outline, pointAt } from "./map.js";

const style = { color: "#c2410c" };
/** A handle for each corner of an imported boundary would bury the map. */
const mostHandles = 150;

/**
 * @param {LeafletMap} map
 * @param {HTMLElement} tools Where its buttons go.
 * @param {{places: () => Place[], add: (place: Place) => void, changed: (place: Place) => void}} owner
 * @returns {() => void} Draws the places again.
 */
export function editShapes(map, tools, owner) {
  const [shapes, sketch, bar] = [L.layerGroup().addTo(map), L.layerGroup().addTo(map), h("div", { class: "row" })];
  let mode = "";
  /** @type {Point[]} */
  let corners = [];

  /** @param {string} next */
  function setMode(next) {
    [mode, corners] = [next, []];
    map.getContainer().classList.toggle("picking", mode !== "");
    map.doubleClickZoom[mode ? "disable" : "enable"]();
    if (mode) map.getContainer().focus({ preventScroll: true });
    drawTools();
  }

  function drawTools() {
    sketch.clearLayers().addLayer(L.polygon(corners.map(latLng), { ...style, dashArray: "4 4", interactive: false }));
    for (const corner of corners) mark(corner, "handle", 12, "", { interactive: false, keyboard: false }).addTo(sketch);
    const hint = mode === "circle" ? "Click the map, or press Enter for its middle." : "Click each corner, or press Enter for the map's middle.";
    fill(bar, mode === "" ? [button("Add a circle", () => setMode("circle")), button("Draw a polygon", () => setMode("polygon"))] : [
      h("span", { class: "notice", role: "status" }, hint),
      mode === "polygon" && button("Finish", finishPolygon, { class: "primary", disabled: corners.length < 3 }), button("Cancel", () => setMode("")),
    ]);
  }

  function finishPolygon() {
    const place = { lat: 0, lon: 0, radius: 0, polygons: [[[...corners, corners[0]].map(({ lat, lon }) => [lon, lat])]] };
    setMode("");
    owner.add(measure(place));
  }

  onPick(map, (point) => {
    if (mode === "circle") {
      setMode("");
      owner.add({ ...point, radius: 100 });
    } else if (mode === "polygon" && !corners.some(({ lat, lon }) => lat === point.lat && lon === point.lon)) {
      corners.push(point);
      drawTools();
    }
  });
  map.on("dblclick", () => mode === "polygon" && corners.length >= 3 && finishPolygon());
  map.getContainer().addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && setMode(""));

  /** @type {(marker: any, place: Place, move: (point: Point) => void) => any} */
  const draggable = (marker, place, move) =>
    marker.on("drag", () => move(pointAt(marker.getLatLng()))).on("dragend", () => owner.changed(measure(place))).addTo(shapes);

  /** @type {(place: Place, label: string | number) => void} */
  function drawCircle(place, label) {
    const circle = outline(place, style).addTo(shapes);
    const rim = () => ({ lat: place.lat, lon: latLng(place).toBounds(2 * place.radius).getEast() });
    const grip = draggable(mark(rim(), "handle", 16, "", { draggable: true, keyboard: false, title: "Drag to resize" }), place, (point) => {
      circle.setRadius((place.radius = Math.max(Math.round(latLng(place).distanceTo(latLng(point))), 1)));
    });
    draggable(mark(place, "", 24, label, { draggable: true, keyboard: false, title: "Drag to move" }), place, (point) => {
      circle.setLatLng(latLng(Object.assign(place, point)));
      grip.setLatLng(latLng(rim()));
    });
  }

  /** @param {Place} place */
  function drawPolygon(place) {
    const [polygon, rings] = [outline(place, style).addTo(shapes), place.polygons?.flat() ?? []];
    if (rings.flat().length > mostHandles) return;
    for (const ring of rings) {
      for (const [index, [lon, lat]] of ring.slice(0, -1).entries()) {
        const corner = draggable(mark({ lat, lon }, "handle", 14, "", { draggable: true, keyboard: false, title: "Drag to move, or double-click to remove" }), place, (point) => {
          ring[index] = [point.lon, point.lat];
          ring[ring.length - 1] = ring[0];
          polygon.setLatLngs(L.GeoJSON.coordsToLatLngs(place.polygons, 2));
        });
        corner.on("dblclick", () => {
          if (ring.length > 4) ring.splice(index, 1);
          ring[ring.length - 1] = ring[0];
          owner.changed(measure(place));
        });
        const middle = { lat: (lat + ring[index + 1][1]) / 2, lon: (lon + ring[index + 1][0]) / 2 };
        mark(middle, "handle slight", 10, "", { keyboard: false, title: "Add a corner" }).addTo(shapes).on("click", () => {
          ring.splice(index + 1, 0, [middle.lon, middle.lat]);
          owner.changed(place);
        });
      }
    }
  }

  tools.append(bar);
  drawTools();
  return () => {
    shapes.clearLayers();
    const places = owner.places();
    for (const [index, place] of places.entries()) {
      if (places.length > mostHandles) outline(place, style).addTo(shapes);
      else if (place.polygons) drawPolygon(place);
      else drawCircle(place, places.length > 1 ? index + 1 : "");
    }
  };
}

/** Gives a polygon the circle round it, as the server will. @param {Place} place */
function measure(place) {
  if (!place.polygons) return place;
  const bounds = outline(place, {}).getBounds();
  return Object.assign(place, pointAt(bounds.getCenter()), { radius: Math.round(bounds.getCenter().distanceTo(bounds.getNorthEast())) });
}
