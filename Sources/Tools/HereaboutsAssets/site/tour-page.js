// The tour player: leads the reader from stop to stop, and plays each as they arrive.
import { h, setChildren } from "../editor/dom.js";
import { MINUTE_MS, repeatEvery } from "../editor/timers.js";
import { preparePage } from "./common.js";
import { countView, noteArrival, sendArrivalsOnceOver } from "./counts.js";
import { element, page, say } from "./page.js";
import { isOwnFile, TourCard } from "./tour-card.js";
import { hasTourChanged, TourDownload } from "./tour-download.js";
import { TourList } from "./tour-list.js";
import { TourMap } from "./tour-map.js";
import { TourPanel } from "./tour-panel.js";
import { TourProgress } from "./tour-progress.js";
import { Follower } from "./walk-follower.js";
import { allowChime, announcer, bringIntoView, signalArrival } from "./walk-signals.js";
import { fetchConfig } from "./walk-stories.js";

/** @typedef {import("./tour-progress.js").Stop} Stop */

/** How often the page asks whether the tour was corrected or withdrawn, or alerts were switched off. */
const RECHECK_MS = 2 * MINUTE_MS;

const tour = /** @type {Story} */ (page.story);
const progress = new TourProgress(tour);
const isResumed = progress.wasInterrupted;
const map = new TourMap(progress);
const list = new TourList(progress, { play, choose });
const panel = new TourPanel(progress, { start, startAgain, pause, play, skip });
const card = new TourCard(progress.stops.length, async (path) => download?.copyOf(path));
const notice = h("p", { class: "walk-notice", role: "status" });
const following = h("div");
const downloadNote = h("p", { class: "note", role: "status" });

/** The reader asked for the tour, so no cap, gap or dwell applies. */
const policy = { isOff: false, gapSeconds: 0, dwellSeconds: 0, repeatSeconds: Infinity };

/**
 * Ends the following of the reader. It is undefined unless the tour is running.
 * @type {AbortController | undefined}
 */
let running;
/** @type {TourDownload | undefined} */
let download;
/** @type {Fix | undefined} */
let lastFix;

function start() {
  allowSound();
  run();
  bringIntoView(panel.element);
}

function startAgain() {
  progress.reset();
  card.close();
  start();
}

function run() {
  running = new AbortController();
  const { signal } = running;
  // The recheck says so again if alerts are still switched off.
  policy.isOff = false;
  setChildren(notice);
  if (!download) fetchEverything();
  repeatEvery(RECHECK_MS, signal, recheck);
  recheck();

  const follower = new Follower();
  setChildren(following, follower.element);
  show();
  follower.follow(signal, {
    rules: () => ({ stories: progress.waiting.map(asStory), policy }),
    onJudgement: takeJudgement,
    // The stops can still be played by hand.
    onRefusal: (reason) => {
      setChildren(following);
      notice.textContent = `${say(`walk.ended.${reason}`)} ${say("tour.byHand")}`;
    },
  });
}

function pause() {
  card.close();
  stopRunning();
}

function stopRunning() {
  running?.abort();
  running = undefined;
  lastFix = undefined;
  progress.noteActive(false);
  setChildren(following);
  setChildren(notice);
  show();
  sendArrivalsOnceOver();
}

/**
 * The rules take each stop as a story of its own. It has no dwell or hours, and the earlier of two stops comes first.
 * @param {Stop} stop
 * @returns {Story}
 */
function asStory(stop) {
  return { id: stop.id, title: stop.title, priority: -stop.number, end: tour.end, places: [{ ...stop, dwell: 0 }] };
}

/**
 * @param {Fix} fix
 * @param {Judgement} judgement
 */
function takeJudgement(fix, { told }) {
  lastFix = fix;
  map.showReader(fix);
  panel.showDistance(fix);
  const reached = progress.stops.filter((stop) => told.some(({ story }) => story.id === stop.id));
  if (reached.length === 0) return;

  // However many stops are reached, the report names the tour once.
  noteArrival(tour.id);
  for (const stop of reached) progress.mark(stop, "played");
  signalArrival(reached.map(({ number, title }) => say("tour.arrived", { number, title })));
  moveOn();
  card.arriveAt(reached);
}

/** @param {Stop} stop */
function play(stop) {
  progress.mark(stop, "played");
  moveOn();
  card.playByHand(stop);
}

/** @param {Stop} stop */
function skip(stop) {
  progress.mark(stop, "skipped");
  moveOn();
  const { next } = progress;
  if (next) setChildren(announcer, say("tour.nextIs", { number: next.number, title: next.title }));
}

/** @param {Stop} stop */
function choose(stop) {
  progress.choose(stop);
  moveOn();
  panel.focus();
}

function moveOn() {
  if (progress.next) show();
  else stopRunning();
}

function show() {
  const isRunning = running !== undefined;
  panel.show(isRunning);
  if (isRunning) panel.showDistance(lastFix);
  map.showStops(isRunning);
  list.show(isRunning);
}

async function fetchEverything() {
  const paths = [...progress.stops.flatMap((stop) => [stop.image, stop.audio]), tour.image].filter(isOwnFile);
  const started = new TourDownload(paths, { reusesSaved: isResumed || progress.hasBegun });
  download = started;
  downloadNote.textContent = say("tour.download.started");
  list.useCopies(started);
  const outcome = await started.finish(map.addFixedStreets((address) => started.copy(address)));

  const retry = h("button", { type: "button", class: "button", onclick: fetchEverything }, say("tour.download.retry"));
  setChildren(downloadNote, say(`tour.download.${outcome}`), outcome === "incomplete" && [" ", retry]);
}

/** With no signal, the tour goes on as it was. */
async function recheck() {
  progress.noteActive(true);
  const [hasChanged, config] = await Promise.all([hasTourChanged(), fetchConfig().catch(() => undefined)]);
  if (hasChanged) {
    // A corrected tour goes on from where it was. For a withdrawn one, the server's page says so.
    location.reload();
    return;
  }
  const isOff = config ? !config.alerts_enabled : policy.isOff;
  if (!running || isOff === policy.isOff) return;
  policy.isOff = isOff;
  notice.textContent = isOff ? `${say("walk.switchedOff")} ${say("tour.byHand")}` : "";
}

function allowSound() {
  allowChime();
  card.allowSound();
}

preparePage();
setChildren(element("tour"), card.element, panel.element, notice, announcer);
element("map").after(h("div", { class: "tour-notes" }, following, downloadNote));
if (isResumed) {
  // There has been no tap since the reload, so the first one anywhere must do.
  addEventListener("click", allowSound, { once: true, capture: true });
  run();
} else {
  map.addOrdinaryStreets();
  show();
  countView(tour.id);
}
