// The public page. Like a phone it asks only for tiles, and finds what is near by itself.
import { button, dayOf, debounced, empty, fill, h, webAddress } from "./dom.js";
import { latLng, makeMap, pointAt, viewBox } from "./map.js";

const [mostTiles, mostListed] = [40, 50];
/** @type {Map<string, Promise<Story[]>>} */
const tiles = new Map();

/** The tiles under a box, as docs/server.md lays them out. @param {number[]} box */
function tilesUnder([west, south, east, north]) {
  const names = [];
  for (let row = Math.floor((south + 90) * 16); row <= Math.min((north + 90) * 16, 2879) && names.length <= mostTiles; row++) {
    const columns = Math.floor(5760 * Math.cos(((-90 + (row + 0.5) / 16) * Math.PI) / 180));
    const [first, last] = [west, east < west ? east + 360 : east].map((degrees) => Math.floor(((degrees + 180) / 360) * columns));
    for (let column = first; column <= last && names.length <= mostTiles; column++) names.push(`${row}/${column % columns}`);
  }
  return names;
}

/** @type {(name: string) => Promise<Story[]>} */
async function fetchTile(name) {
  const stories = [];
  for (let page = 1, pages = 1; page <= pages; page++) {
    const answer = await (await fetch(`/v1/tiles/${name}${page > 1 ? `-${page}` : ""}.json`)).json();
    // A tile also has deals and shops, which are for those who ask for them.
    stories.push(...answer.stories.filter((/** @type {Story} */ story) => !story.shop && !story.route));
    ({ pages } = answer);
  }
  return stories;
}

/** @param {string} name */
function tile(name) {
  const stories = tiles.get(name) ?? fetchTile(name);
  tiles.set(name, stories);
  stories.catch(() => tiles.delete(name));
  return stories;
}

/** @param {number} meters */
function distance(meters) {
  const [unit, size] = /-(US|GB)$/.test(navigator.language) ? ["mile", 1609.344] : ["kilometer", 1000];
  return (meters / +size).toLocaleString(undefined, { style: "unit", unit: `${unit}`, maximumFractionDigits: 1 });
}

/** @type {(story: Story, place: Place, detail?: string) => HTMLElement} */
function describe(story, place, detail) {
  return h("div", { class: "grow" }, h(webAddress(story.link) ? "a" : "strong", { href: webAddress(story.link), target: "_blank", rel: "noopener" }, place.title ?? story.title),
    h("span", {}, " ", place.blurb ?? story.blurb), h("small", {}, " ", [detail, story.published && dayOf(story.published)].filter(Boolean).join(" · ")));
}

/** @type {Site} */
const site = await (await fetch("/reader/site.json")).json();
const [status, list, holder] = [h("small", { role: "status" }), h("div", { class: "scroll" }), h("div")];
fill(document.getElementById("app") ?? document.body,
  h("section", { class: "side" }, h("header", {}, h("div", { class: "row" }, h("h1", { class: "grow" }, site.name), button("Stories near me", locate, { class: "primary" })), status), list), holder);
document.title = `${site.name}: stories on the map`;
const { signal } = new AbortController();
const map = makeMap(holder, { ...site, home: site.start ? undefined : site.home }, signal);
const [dots, renderer] = [L.layerGroup().addTo(map), L.canvas()];
/** @type {Point | undefined} */
let reader;
let latest = 0;

async function draw() {
  const [turn, names] = [++latest, tilesUnder(viewBox(map))];
  const stories = names.length > mostTiles ? [] : await Promise.all(names.map(tile)).then((all) => all.flat(), () => undefined);
  if (turn !== latest) return;
  if (!stories) return void fill(list, empty("The stories could not be loaded", "Check your connection.", button("Try again", draw)));
  const [bounds, middle] = [map.getBounds(), reader && map.getBounds().contains(latLng(reader)) ? reader : pointAt(map.getCenter())];
  const found = stories.flatMap((story) => story.places.filter((place) => bounds.contains(latLng(place))).map((place) => ({ story, place, meters: latLng(place).distanceTo(latLng(middle)) })))
    .sort((a, b) => a.meters - b.meters);
  dots.clearLayers();
  const style = { renderer, radius: 7, color: "#fff", weight: 2, fillOpacity: 1 };
  for (const { story, place } of found.slice(0, 5000)) L.circleMarker(latLng(place), { ...style, fillColor: "#c2410c" }).bindPopup(() => describe(story, place)).addTo(dots);
  if (reader) L.circleMarker(latLng(reader), { ...style, fillColor: "#1d55b0" }).bindTooltip("You").addTo(dots);
  const seen = new Set();
  const rows = found.filter(({ story }) => !seen.has(story.id) && seen.add(story.id)).slice(0, mostListed)
    .map(({ story, place, meters }) => h("li", {}, describe(story, place, middle === reader ? distance(meters) : undefined)));
  fill(list, rows.length ? h("ul", { class: "list" }, rows) : names.length > mostTiles ? empty("Zoom in to see stories", "Or ask for those near you.") : empty("No stories here", "Move the map, or zoom out."));
}

function locate() {
  fill(status, "Finding where you are…");
  navigator.geolocation.getCurrentPosition(({ coords }) => {
    reader = { lat: coords.latitude, lon: coords.longitude };
    fill(status, `Your position is not sent to us.${site.map_tiles ? " The base map's provider sees which area is shown." : ""}`);
    map.setView(latLng(reader), 14, { animate: false });
    draw();
  }, () => fill(status, "Your browser did not give a position. You can still move the map."), { timeout: 15000, maximumAge: 60000 });
}

const asked = ["lat", "lon", "zoom"].map((name) => parseFloat(new URLSearchParams(location.search).get(name) ?? ""));
if (Math.abs(asked[0]) <= 90 && Math.abs(asked[1]) <= 180) map.setView([asked[0], asked[1]], Number.isFinite(asked[2]) ? asked[2] : 14);
map.on("moveend", debounced(100, signal, draw));
await draw();
