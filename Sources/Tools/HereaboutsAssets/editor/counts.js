// How often stories were shown and opened.
import { call, storyPage } from "./api.js";
import { card, empty, fill, h, heading, svg, table } from "./dom.js";
import { select } from "./forms.js";

/** @type {(opened: number, shown: number) => string} */
const share = (opened, shown) => (shown ? `${Math.round((100 * opened) / shown)}%` : "–");

/** @type {(days: Day[], width: number) => Child} */
export function chart(days, width) {
  const [shown, opened] = [days.reduce((sum, day) => sum + day.shown, 0), days.reduce((sum, day) => sum + day.opened, 0)];
  if (shown + opened === 0) return empty("No counts yet", "An app reports them only if it sets reportsCounts, and only once a day is over.");
  const most = Math.max(...days.flatMap((day) => [day.shown, day.opened]), 2);
  const unit = 10 ** Math.floor(Math.log10(most / 2));
  const top = Math.ceil(most / 2 / unit) * unit * 2;
  const [left, floor, step] = [44, 170, (width - 44) / days.length];
  const y = (/** @type {number} */ count) => floor - (count / top) * 160;
  const label = (/** @type {Day} */ { day }) => new Date(day).toLocaleDateString(undefined, { day: "numeric", month: "short", timeZone: "UTC" });
  const summary = `${shown.toLocaleString()} shown and ${opened.toLocaleString()} opened in ${days.length} days`;
  return [
    h("p", {}, h("span", { class: "shown" }, "■ "), `${shown.toLocaleString()} shown `, h("span", { class: "opened" }, " ■ "), `${opened.toLocaleString()} opened (${share(opened, shown)})`),
    svg("svg", { class: "chart", viewBox: `0 0 ${width} 192`, role: "img", "aria-label": summary },
      [0, top / 2, top].map((count) => [svg("line", { x1: left, x2: width, y1: y(count), y2: y(count) }), svg("text", { x: left - 6, y: y(count) + 4, "text-anchor": "end" }, count.toLocaleString())]),
      days.map((day, index) => svg("g", {}, svg("title", {}, `${label(day)}: ${day.shown} shown, ${day.opened} opened`),
        /** @type {const} */ (["shown", "opened"]).map((kind) => svg("rect", { class: kind, x: left + (index + 0.12) * step, width: step * 0.76, y: y(day[kind]), height: floor - y(day[kind]) })))),
      svg("text", { x: left, y: 188 }, label(days[0])), svg("text", { x: width, y: 188, "text-anchor": "end" }, label(days[days.length - 1]))),
  ];
}

/** @param {View} view */
export async function showCounts({ root, query }) {
  const span = encodeURIComponent(query.get("days") ?? "30");
  /** @type {{days: Day[], stories: {id: string, title?: string, shown: number, opened: number}[]}} */
  const { days, stories } = await call(`GET /counts?days=${span}`);
  const menu = select("", { 7: "7 days", 30: "30 days", 90: "90 days", 365: "A year" }, span, { "aria-label": "Period", onchange: () => (location.hash = `#/counts?days=${menu.value}`) });
  fill(root, h("div", { class: "page stack" }, heading("Counts", menu, h("a", { class: "button", href: `/editor/api/counts.csv?days=${span}` }, "Download CSV")),
    card("Each day", chart(days, Math.min(root.clientWidth - 60, 860))),
    stories.length > 0 && card("Each story", table(["Story", "Shown", "Opened", "Share"], stories.map(({ id, title, shown, opened }) => [
      title ? h("a", { href: storyPage(id) }, title) : `${id} (deleted)`, shown.toLocaleString(), opened.toLocaleString(), share(opened, shown),
    ])))));
}
