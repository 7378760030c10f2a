// The review queue: the rows that need a person, the worst first, worked by keyboard.
import { call, may, noteChange, session, storyPage, undo } from "./api.js";
import { conflictForm } from "./conflict.js";
import { badge, button, counting, empty, fill, h, heading, notice, sentence } from "./dom.js";
import { ask, checkbox, select, toast } from "./forms.js";
import { frame, mark, onPick, pointAt } from "./map.js";
import { drawAreas, searchableMap } from "./map-tools.js";
import { explainOutcome } from "./outcomes.js";
import { dayOf, timeOf } from "./time.js";

/** @type {Record<string, string>} */
const doubts = {
  conflict: "Source changed", no_match: "No match", several_matches: "Several matches", town_center: "Town or street only", no_answer: "No answer", corner: "A corner",
  no_pin: "Link with no pin", far: "Far from the rest",
  zero: "At 0, 0", blank: "Blank", swapped: "Swapped", waiting: "Not looked up yet",
};

/** @type {(key: string) => HTMLElement} */
const key = (name) => h("kbd", {}, name);

/** @type {(row: {file: string, row?: number}) => string} */
const origin = ({ file, row }) => (row ? `${file}, row ${row}` : file);

/** @param {View} view */
export async function showReview({ root, signal }) {
  const list = h("ul", { class: "list queue", role: "listbox", tabindex: 0, "aria-label": "Rows to review" });
  const [kinds, status, none, holder, panel] = [h("div", { class: "row" }), h("div"), h("div"), h("div"), h("section", { class: "padded stack", "aria-live": "polite" })];
  const publishing = checkbox("", "Publish each story once it is placed", false);
  const keys = h("small", {}, key("↑"), key("↓"), " move · ", key("1"), "–", key("5"), " choose · ", key("Enter"), " place · ", key("X"), " leave out · ", key("/"), " search · ", key("M"), " map · ", key("U"), " undo");
  fill(root, h("div", { class: "split staged" },
    h("section", { class: "side" }, h("header", {}, heading("Review"), kinds, status), h("div", { class: "scroll" }, list, none), h("footer", {}, publishing, keys)),
    h("div", { class: "stage" }, holder, panel)));
  const { map, box } = searchableMap(holder, signal, (found) => (setPin(found), list.focus()));
  const [options, pinned] = [L.layerGroup().addTo(map), L.layerGroup().addTo(map)];
  /** @type {ReviewItem[]} */
  let items = [];
  /** @type {Point | undefined} */
  let pin;
  /** @type {{revision: number, at: number}[]} */
  const done = [];
  let [index, doubt, isBusy, isGeocoding] = [0, "", false, false];

  /** A quiet load leaves the item in hand as it is. @type {(isQuiet?: boolean) => Promise<void>} */
  async function load(isQuiet) {
    const answer = await call(`GET /review?${doubt && `doubt=${doubt}`}`);
    if (signal.aborted) return;
    const held = answer.items.findIndex((/** @type {ReviewItem} */ item) => item.subject === items[index]?.subject && item.doubt === items[index].doubt);
    [items, isGeocoding] = [answer.items, answer.geocoding.addresses > 0 && session.site.geocoder !== "none"];
    if (doubt && items.length === 0) return ((doubt = ""), load());
    if (!isQuiet || !kinds.contains(document.activeElement)) drawKinds(answer.counts);
    fill(status, geocoding(answer.geocoding));
    fill(none, items.length === 0 && empty("Nothing to review", "Every imported row is on the map, or was left out.", h("a", { class: "button primary", href: "#/stories?state=draft" }, "See the drafts")));
    fill(list, items.map((item, at) => h("li", { role: "option", id: `item-${at}`, onclick: () => choose(at) },
      h("div", { class: "grow" }, h("strong", { class: "clip" }, item.address || item.rows[0].story.title), h("small", { class: "clip" }, item.count > 1 ? counting(item.count, "row") : item.address ? item.rows[0].story.title : origin(item.rows[0]))),
      badge(doubts[item.doubt], item.doubt === "waiting" ? "info" : "warn"))));
    choose(held >= 0 ? held : index, isQuiet && held >= 0);
    noteChange();
  }

  /** @param {{doubt: string, count: number}[]} counts */
  function drawKinds(counts) {
    const total = counts.reduce((sum, { count }) => sum + count, 0);
    const labels = { "": `All ${counting(total, "row")}`, ...Object.fromEntries(counts.map((each) => [each.doubt, `${doubts[each.doubt]} (${each.count.toLocaleString()})`])) };
    const menu = select("", labels, doubt, { class: "grow", "aria-label": "Kind of doubt", onchange: () => (([doubt, index] = [menu.value, 0]), load()) });
    const all = async () => (await ask("Leave all of these out?", "Their stories stay, without these places. This can be undone.", ["Leave them out"])) && settle("dismiss", { doubt });
    fill(kinds, total > 0 && menu, doubt && doubt !== "conflict" && button("Leave all out", all));
  }

  /** @type {(at: number, isKept?: boolean) => void} */
  function choose(at, isKept) {
    index = Math.max(Math.min(at, items.length - 1), 0);
    for (const [each, element] of [...list.children].entries()) element.ariaSelected = `${each === index}`;
    list.setAttribute("aria-activedescendant", `item-${index}`);
    if (isKept) return;
    if (innerWidth > 800) list.children[index]?.scrollIntoView({ block: "nearest" });
    else holder.scrollIntoView({ block: "nearest" });
    const item = items[index];
    options.clearLayers();
    for (const [number, candidate] of item?.candidates.entries() ?? []) mark(candidate, "option", 22, number + 1, { keyboard: false }).addTo(options).on("click", () => setPin(candidate));
    box.value = item?.address ?? "";
    // The middle of a map's view is only somewhere to start looking.
    setPin(item?.doubt === "no_pin" ? undefined : item?.candidates[0]);
    frame(map, item?.doubt === "swapped" ? item.candidates.slice(0, 1) : (item?.candidates ?? []));
  }

  /** @param {Point | undefined} point */
  function setPin(point) {
    pin = point && { lat: point.lat, lon: point.lon };
    pinned.clearLayers();
    if (pin) mark(pin, "", 26, "✓", { draggable: true, keyboard: false, zIndexOffset: 500, title: "Drag to move" }).addTo(pinned).on("dragend", (/** @type {any} */ event) => setPin(pointAt(event.target.getLatLng())));
    drawPanel();
  }

  /** @param {number} number */
  function takeCandidate(number) {
    const candidate = items[index]?.candidates[number];
    if (candidate) (setPin(candidate), map.panTo([candidate.lat, candidate.lon], { animate: false }), list.focus({ preventScroll: true }));
  }

  function drawPanel() {
    const item = items[index];
    panel.hidden = !item;
    if (!item) return;
    if (item.conflicts) return void fill(panel, conflictForm(item, (body) => settle("conflict", body)));
    const stories = item.rows.map(({ story, file, row }) => h("div", { class: "row" },
      h("span", { class: "grow" }, h("a", { href: storyPage(story.id) }, story.title), " ", h("small", {}, [story.published && dayOf(story.published), origin({ file, row })].filter(Boolean).join(" · "))),
      item.count > 1 && pin && button("Only this one", () => place(story.id), { class: "quiet" })));
    fill(panel, h("div", {}, h("h2", {}, item.address || item.rows[0].story.title), h("p", { class: "soft" }, sentence(item.explanation + (item.given && !["zero", "no_pin"].includes(item.doubt) ? `: ${item.given}` : "")))),
      item.link && h("a", { href: item.link, target: "_blank", rel: "noopener noreferrer", class: "clip" }, item.link),
      item.candidates.map((candidate, number) => button([key(`${number + 1}`), `${candidate.label} `, h("small", {}, `${candidate.lat.toFixed(5)}, ${candidate.lon.toFixed(5)}`)], () => takeCandidate(number),
        { class: "choice", "aria-pressed": `${candidate.lat === pin?.lat && candidate.lon === pin.lon}` })),
      h("div", { class: "row" }, button(item.count > 1 ? `Place all ${item.count} here` : "Place it here", () => place(), { class: "primary", disabled: !pin }),
        button("Leave it out", dismiss), h("small", {}, !pin ? "Click the map or search, to set the pin." : item.publishes && "That publishes it, as its import asked.")),
      h("div", {}, stories, item.count > stories.length && h("small", {}, `And ${item.count - stories.length} more with this address.`)));
  }

  /** @type {(action: string, body: object) => Promise<void>} */
  async function settle(action, body) {
    if (isBusy) return;
    isBusy = true;
    try {
      const answer = await call(`POST /review/${action}`, body);
      done.push({ revision: answer.revision, at: index });
      toast(`${answer.summary}.`, takeBack);
      await explainOutcome(answer);
    } finally {
      await load().finally(() => (isBusy = false));
      list.focus({ preventScroll: true });
    }
  }

  const isRowInHand = () => Boolean(items[index]) && !items[index].conflicts;
  /** @type {(story?: string) => unknown} */
  const place = (story) => pin && isRowInHand() && settle("place", { subject: items[index].subject, ...pin, story, publish: publishing.querySelector("input")?.checked });
  const dismiss = () => isRowInHand() && settle("dismiss", { subject: items[index].subject });

  async function takeBack() {
    const last = done.pop();
    if (!last || !(await undo(last.revision))) return;
    [items, index] = [[], last.at];
    await load();
  }

  onPick(map, (point) => isRowInHand() && (setPin(point), list.focus({ preventScroll: true })));
  /** @type {Record<string, () => unknown>} */
  const commands = {
    arrowdown: () => choose(index + 1), j: () => choose(index + 1), arrowup: () => choose(index - 1), k: () => choose(index - 1), enter: place, x: dismiss, u: takeBack,
    "/": () => (box.focus(), box.select()), m: () => map.getContainer().focus(), ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7].map((number) => [number, () => takeCandidate(number - 1)])),
  };
  addEventListener("keydown", (event) => {
    const [name, target] = [event.key.toLowerCase(), /** @type {Element} */ (event.target)];
    if (name === "escape" && !target.closest("dialog")) list.focus({ preventScroll: true });
    // Fields keep every key, and buttons and the map keep the ones that they use.
    const isTaken = target.closest("input:not([type=checkbox]), select, dialog") || (target.closest("a, button, .map") && (name === "enter" || name.startsWith("arrow")));
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(commands, name) || (event.repeat && !name.startsWith("arrow"))) return;
    event.preventDefault();
    commands[name]();
  }, { signal });
  const timer = setInterval(() => isGeocoding && !isBusy && load(true), 1500);
  signal.addEventListener("abort", () => clearInterval(timer));
  await Promise.all([load(), drawAreas(map)]);
  list.autofocus = items.length > 0;
}

/** @param {{addresses: number, failure?: string, resumes: string}} job */
function geocoding({ addresses, failure, resumes }) {
  if (addresses === 0) return null;
  const count = counting(addresses, "address", "addresses");
  if (session.site.geocoder === "none") return notice("warn", `To look up ${count}, an admin must `, may("admin") ? h("a", { href: "#/settings" }, "choose a geocoder") : "choose a geocoder", ".");
  return failure ? notice("warn", `The geocoder failed: ${failure}. It goes on with ${count} at ${timeOf(resumes)}.`) : notice("info", `Looking up ${count}…`);
}
