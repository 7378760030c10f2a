// The Counts page: how often stories were seen on the public site and in apps, and where there are few stories.
import { api } from "./api.js";
import { APP_SERIES, countsChart, formatOpenRate, SITE_SERIES } from "./counts-chart.js";
import { showCoverage } from "./counts-coverage.js";
import { h, setChildren } from "./dom.js";
import { select } from "./fields.js";
import { card, columnPage, heading, stack } from "./layout.js";
import { storyPageHash } from "./navigation.js";
import { pluralize } from "./text.js";
import { link, linkButton, small, table } from "./widgets.js";

/** @typedef {Totals & {id: string, title?: string}} StoryCount A deleted story has no title. */

/** @type {{key: keyof Totals, caption: string}[]} */
const FIGURES = [
  { key: "views", caption: "Views on the site" },
  { key: "arrivals", caption: "Arrivals on the site" },
  { key: "shown", caption: "Alerts shown in apps" },
  { key: "opened", caption: "Alerts opened" },
];
const STORY_HEADERS = ["Story", "Views", "Arrivals", "Shown", "Opened", "Open rate"];

/** The periods to choose from, by their number of days. */
const PERIOD_CHOICES = { 7: "7 days", 30: "30 days", 90: "90 days", 365: "A year" };
const DEFAULT_PERIOD = "30";

/** The widest that the chart is drawn, so that it fits the widest card. */
const WIDEST_CHART_PIXELS = 860;
/** How much narrower than the page the chart is, to leave room for the margins. */
const CHART_MARGINS_PIXELS = 60;

/**
 * Shows the counts for the period in the query's `days`.
 * @param {View} view
 */
export async function showCountsPage({ root, query, signal }) {
  const period = encodeURIComponent(query.get("days") ?? DEFAULT_PERIOD);
  /** @type {{days: DayCount[], stories: StoryCount[], totals: Totals, previous: Totals}} */
  const { days, stories, totals, previous } = await api.get(`/counts?days=${period}`);

  const chartWidth = Math.min(root.clientWidth - CHART_MARGINS_PIXELS, WIDEST_CHART_PIXELS);
  const coverageHolder = stack();
  const page = columnPage(
    heading("Counts", periodMenu(period), linkButton("Download CSV", `editor/api/counts.csv?days=${period}`)),
    totalsCard(totals, previous, days.length),
    card("Each day on the site", countsChart(days, SITE_SERIES, chartWidth)),
    card("Each day in apps", countsChart(days, APP_SERIES, chartWidth)),
    card("Where there are few stories", coverageHolder),
    stories.length > 0 && card("Each story", table(STORY_HEADERS, stories.map(storyCells))),
  );
  setChildren(root, page);
  await showCoverage(coverageHolder, signal);
}

/**
 * @param {Totals} totals
 * @param {Totals} previous Those of the period before, which is as long.
 * @param {number} dayCount
 */
function totalsCard(totals, previous, dayCount) {
  const figures = FIGURES.map(({ key, caption }) =>
    h("div", {}, h("strong", {}, totals[key].toLocaleString()), caption, small(comparison(totals[key], previous[key]))),
  );
  const length = pluralize(dayCount, "day");
  const note = small(`Compared with the ${length} before. Today is included, though it is not over. Days are in UTC.`);
  return card(`The last ${length}`, h("div", { class: "figures totals" }, figures), note);
}

/**
 * Such as "Up 25% from 80".
 * @param {number} count
 * @param {number} previousCount
 */
function comparison(count, previousCount) {
  if (count === previousCount) return "No change";
  if (previousCount === 0) return "Up from 0";
  const percent = Math.round((100 * Math.abs(count - previousCount)) / previousCount);
  const size = percent > 0 ? ` ${percent.toLocaleString()}%` : "";
  return `${count > previousCount ? "Up" : "Down"}${size} from ${previousCount.toLocaleString()}`;
}

/** @param {string} period */
function periodMenu(period) {
  // The menu is in no form, so its name is empty.
  const menu = select("", PERIOD_CHOICES, period, { "aria-label": "Period" });
  menu.addEventListener("change", () => {
    location.hash = `#/counts?days=${menu.value}`;
  });
  return menu;
}

/**
 * One row of the table. The last cell is the percentage of the shown alerts that were opened.
 * @param {StoryCount} story
 * @returns {Child[]}
 */
function storyCells({ id, title, views, arrivals, shown, opened }) {
  const editPageAddress = storyPageHash(id);
  return [
    title ? link(title, editPageAddress) : `${id} (deleted)`,
    views.toLocaleString(),
    arrivals.toLocaleString(),
    shown.toLocaleString(),
    opened.toLocaleString(),
    formatOpenRate(opened, shown),
  ];
}
