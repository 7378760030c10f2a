/* global PathMap, colour, sharpContext */

/**
 * @typedef {"recall" | "precision" | "in_vehicle" | "energy_per_hour"} Figure
 * @typedef {Record<Figure, number | null> & {strategy: string, summary: string}} Score
 */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{strategy: string, phone: string, seed: string, placeCount: number, scores: Score[], days: Day[]}} */
const report = JSON.parse(element("data").textContent ?? "");
const slider = /** @type {HTMLInputElement} */ (element("time"));
const map = new PathMap(/** @type {HTMLCanvasElement} */ (element("map")), report.days[0], choose);
const travelNames = new Map([["on_foot", "on foot"], ["cycling", "cycling"], ["in_vehicle", "in a vehicle"], ["still", "still"]]);
let filter = "all";
let player = 0;

/**
 * Text is always added as text, never as markup.
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function make(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/**
 * The phone's clock, as ISO 8601 with no zone.
 * @param {number} time Seconds into the day.
 */
function wallClock(time) {
  const { start, offsets } = map.day;
  const offset = offsets[Math.floor((start + time) / 3600) - Math.floor(start / 3600)] ?? offsets[0];
  return new Date((start + time + offset) * 1000).toISOString().slice(0, 19);
}

/** @param {number} time */
function setTime(time) {
  map.time = Math.min(time, map.day.seconds);
  slider.value = String(map.time);
  const count = map.regions.length;
  const text = `${wallClock(map.time).slice(11)}, ${travelNames.get(map.readerAt(map.time).travel)}, ${count} region${count === 1 ? "" : "s"}`;
  element("now").textContent = text;
  slider.setAttribute("aria-valuetext", text);
  map.draw();
}

/** @param {Passed} place */
function choose(place) {
  map.chosen = place;
  map.scale = Math.max(map.scale, Math.min(20 / place.r, 0.2));
  map.reveal(place);
  setTime(place.t);
  if (filter !== "all" && filter !== place.kind) showPassed("all");
  const list = element("passed");
  for (const button of list.querySelectorAll("button")) {
    const isChosen = map.day.passed[Number(button.value)] === place;
    button.setAttribute("aria-current", String(isChosen));
    const isHidden = button.offsetTop < list.scrollTop || button.offsetTop + button.offsetHeight > list.scrollTop + list.clientHeight;
    if (isChosen && isHidden) list.scrollTop = button.offsetTop - list.clientHeight / 3;
  }
}

/** @param {string} shown A kind of verdict, or "all". */
function showPassed(shown) {
  filter = shown;
  for (const button of element("filters").querySelectorAll("button")) button.setAttribute("aria-pressed", String(button.value === shown));
  const list = element("passed");
  list.replaceChildren();
  map.day.passed.forEach((place, index) => {
    if (shown !== "all" && place.kind !== shown) return;
    const time = wallClock(place.t).slice(map.day.seconds > 86400 ? 5 : 11, 16).replace("T", " ");
    const button = make(
      "button", "", make("time", "", time), make("i", `dot ${place.kind}`), make("b", "", place.title),
      make("span", "blurb", place.blurb), make("span", "why", place.why));
    button.setAttribute("value", String(index));
    button.onclick = () => choose(place);
    list.append(make("li", "", button));
  });
  if (!list.firstChild) list.append(make("li", "note", shown === "all" ? "This trace passes none of the places." : "None on this trace."));
}

function drawStrip() {
  const strip = /** @type {HTMLCanvasElement} */ (element("strip"));
  const [pen, perSecond] = [sharpContext(strip), strip.clientWidth / (map.day.seconds || 1)];
  map.day.path.forEach((point, index, path) => {
    if (point.travel === path[index - 1]?.travel) return;
    pen.fillStyle = colour(point.travel);
    pen.fillRect(point.t * perSecond, 9, strip.clientWidth, 4);
  });
  pen.fillStyle = colour("alerted");
  for (const time of map.day.alerts) pen.fillRect(time * perSecond - 1, 0, 2, 7);
}

/** @param {boolean} isPlaying */
function play(isPlaying) {
  clearInterval(player);
  element("play").textContent = isPlaying ? "Pause" : "Play";
  if (isPlaying && map.time >= map.day.seconds) setTime(0);
  player = !isPlaying ? 0 : setInterval(() => {
    map.reveal(map.readerAt(map.time));
    setTime(map.time + Math.max(map.day.seconds / 900, 1));
    if (map.time >= map.day.seconds) play(false);
  }, 40);
}

/** @param {Day} day */
function showDay(day) {
  play(false);
  [map.day, map.chosen] = [day, null];
  slider.max = String(Math.ceil(day.seconds));
  element("about").textContent =
    `Strategy ${report.strategy}, ${report.phone} phone, seed ${report.seed}, ${report.placeCount.toLocaleString("en")} places. ` +
    `${wallClock(0).slice(0, 10)}, times in ${day.zone}.`;
  element("filters").replaceChildren(...["all", "alerted", "withheld", "missed", "brief"].map((kind) => {
    const count = day.passed.filter((place) => kind === "all" || place.kind === kind).length;
    const button = make("button", "", `${kind[0].toUpperCase()}${kind.slice(1)} ${count}`);
    button.setAttribute("value", kind);
    button.onclick = () => showPassed(kind);
    return button;
  }));
  showPassed("all");
  drawStrip();
  map.fit();
  setTime(day.alerts[0] ?? Math.min(30, day.seconds));
}

/**
 * @param {Score} score
 * @param {Figure} figure
 */
function bar(score, figure) {
  const value = score[figure];
  if (value === null) return make("td", "", "–");
  const isShare = figure !== "energy_per_hour";
  const full = isShare ? 1 : Math.max(1, ...report.scores.map((other) => other[figure] ?? 0));
  const fill = make("i", "");
  fill.style.setProperty("--share", String(value / full));
  return make("td", "", make("div", "bar", fill, isShare ? `${Math.round(value * 100)}%` : Math.round(value).toLocaleString("en")));
}

for (const score of report.scores) {
  /** @type {Figure[]} */
  const figures = ["recall", "precision", "in_vehicle", "energy_per_hour"];
  const name = make("th", "", score.strategy, make("small", "", score.summary));
  name.setAttribute("scope", "row");
  element("scores").append(make("tr", score.strategy === report.strategy ? "chosen" : "", name, ...figures.map((figure) => bar(score, figure))));
}
const dayMenu = /** @type {HTMLSelectElement} */ (element("day"));
for (const day of report.days) dayMenu.add(new Option(day.name));
dayMenu.onchange = () => showDay(report.days[dayMenu.selectedIndex]);
slider.oninput = () => {
  map.reveal(map.readerAt(slider.valueAsNumber));
  setTime(slider.valueAsNumber);
};
element("play").onclick = () => play(player === 0);
element("zoom-in").onclick = () => map.zoom(1.6);
element("zoom-out").onclick = () => map.zoom(1 / 1.6);
element("fit").onclick = () => map.fit();
window.onresize = matchMedia("(prefers-color-scheme: dark)").onchange = () => {
  drawStrip();
  map.draw();
};
showDay(report.days[0]);
