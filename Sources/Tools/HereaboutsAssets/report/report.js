// The entry point of the simulation report, which `hereabouts simulate --report` and `hereabouts demo` write. It reads
// the data in the page, and connects the map, the timeline and the list of places. The page runs it after the other
// scripts, which define the globals that are listed below.
//
// The simulator replays "traces", also called days, which are records of where a reader went. The map shows what one
// "strategy" (our engine, or an imitation of another app) did on each. The phone is a named model of errors and delays,
// such as "typical", and the seed fixes its random choices. Times are in seconds after the start of a trace, and
// types.d.ts describes the data.
/* global DayMap, elementById, localClock, PassedList, showScores, Timeline */

const BUTTON_ZOOM_FACTOR = 1.6;

/** If a day has no alert, the map first shows the moment this long after its start. */
const OPENING_TIME_SECONDS = 30;

/** @type {SimulationReport} */
const report = JSON.parse(elementById("data").textContent ?? "");

// The simulator writes a report only for at least one trace.
const firstDay = report.days[0];
const mapCanvas = /** @type {HTMLCanvasElement} */ (elementById("map"));
const map = new DayMap(mapCanvas, firstDay, selectPlace, report.streetImages);
const timeline = new Timeline(map, firstDay);
const passedList = new PassedList(firstDay, selectPlace);

/**
 * Goes to a place, and to the moment at which the reader passed it.
 * @param {PassedPlace} place
 */
function selectPlace(place) {
  map.selectPlace(place);
  const passedAtSeconds = place.t;
  timeline.setTime(passedAtSeconds);
  passedList.selectPlace(place);
}

/**
 * Shows one trace, at its first alert.
 * @param {Day} day
 */
function showDay(day) {
  elementById("about").textContent = describeSimulation(day);
  passedList.showDay(day);
  timeline.showDay(day);
  map.showDay(day);
  const firstAlertSeconds = day.alerts[0];
  timeline.setTime(firstAlertSeconds ?? OPENING_TIME_SECONDS);
}

/** @param {Day} day */
function describeSimulation(day) {
  const placeCount = report.placeCount.toLocaleString("en");
  const setup = `Strategy ${report.strategy}, ${report.phone} phone, seed ${report.seed}, ${placeCount} places.`;
  const clockAtStart = localClock(day, 0);
  return `${setup} ${clockAtStart.date}, times in ${day.zone}.`;
}

function showPolicyNote() {
  if (!report.policyNote) return;
  const note = elementById("policy-note");
  note.textContent = report.policyNote;
  note.hidden = false;
}

function showStreetCredit() {
  if (!report.streetCredit) return;
  const link = /** @type {HTMLAnchorElement} */ (elementById("street-credit"));
  link.textContent = report.streetCredit.text;
  link.href = report.streetCredit.link;
  link.hidden = false;
}

function setUpDayMenu() {
  const menu = /** @type {HTMLSelectElement} */ (elementById("day"));
  for (const day of report.days) menu.add(new Option(day.name));
  menu.addEventListener("change", () => showDay(report.days[menu.selectedIndex]));
}

function setUpZoomButtons() {
  elementById("zoom-in").addEventListener("click", () => map.zoom(BUTTON_ZOOM_FACTOR));
  elementById("zoom-out").addEventListener("click", () => map.zoom(1 / BUTTON_ZOOM_FACTOR));
  elementById("fit").addEventListener("click", () => map.fitPath());
}

/**
 * Redraws the strip along the timeline's slider, and the map. Each is a canvas, which keeps its old pixels when the
 * window's size or its colour scheme changes.
 */
function redrawCanvases() {
  timeline.drawTravelStrip();
  map.draw();
}

showScores(report);
showPolicyNote();
showStreetCredit();
setUpDayMenu();
setUpZoomButtons();
addEventListener("resize", redrawCanvases);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redrawCanvases);
showDay(firstDay);
