// The bar charts of each day's counts, in apps and on the public site, for the Counts page and a story's page.
import { h, svg } from "./dom.js";
import { pluralize } from "./text.js";
import { softText } from "./widgets.js";

// The chart's layout, in pixels from its top left corner.
const CHART_HEIGHT = 192;
const PLOT_LEFT = 44;
const PLOT_BOTTOM = 170;
const PLOT_HEIGHT = 160;
/** The line on which the text of the first and last dates stands, under the bars. */
const DATE_BASELINE = 188;
/** An axis label ends this far left of its grid line. */
const AXIS_LABEL_GAP = 6;
/** An axis label is lowered by this much, so that its text is centred on the grid line. */
const AXIS_LABEL_DROP = 4;

/** The share of a day's width that is left empty on each side of its bar. */
const BAR_MARGIN = 0.12;

/**
 * @typedef {object} Series The two counts that one chart has. Their keys are also the words for them.
 * @property {keyof Totals} back Usually the larger.
 * @property {keyof Totals} front
 * @property {string} explanation Shown if every count is zero.
 */

/**
 * `reportsCounts` is a setting of the iOS SDK, which is off by default.
 * @type {Series}
 */
export const APP_SERIES = {
  back: "shown",
  front: "opened",
  explanation: "An app reports them only if it sets reportsCounts, and only once a day is over.",
};

/** @type {Series} */
export const SITE_SERIES = {
  back: "views",
  front: "arrivals",
  explanation: "A view counts when a story is opened on the site. An arrival counts once the walk or the tour is over.",
};

/**
 * Writes the share of the shown alerts that were opened, such as "25%". With none shown, it is a dash.
 * @param {number} opened
 * @param {number} shown
 */
export function formatOpenRate(opened, shown) {
  return shown > 0 ? `${Math.round((100 * opened) / shown)}%` : "–";
}

/**
 * Makes the chart with its legend, or an explanation if every count is zero.
 * @param {DayCount[]} days One for each day of the period, the oldest first.
 * @param {Series} series
 * @param {number} width In pixels.
 * @returns {Child}
 */
export function countsChart(days, series, width) {
  const backTotal = days.reduce((total, day) => total + day[series.back], 0);
  const frontTotal = days.reduce((total, day) => total + day[series.front], 0);
  if (backTotal + frontTotal === 0) return softText(`No counts yet. ${series.explanation}`);

  const axisTop = roundedAxisTop(days, series);
  const dayWidth = (width - PLOT_LEFT) / days.length;
  const backText = countText(backTotal, series.back);
  const frontText = countText(frontTotal, series.front);
  const summary = `${backText} and ${frontText} in ${days.length} days`;
  const chart = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${CHART_HEIGHT}`, role: "img", "aria-label": summary },
    [0, axisTop / 2, axisTop].map((count) => gridLine(count, axisTop, width)),
    days.map((day, index) => dayBars(day, series, index, dayWidth, axisTop)),
    svg("text", { x: PLOT_LEFT, y: DATE_BASELINE }, dateLabel(days[0])),
    svg("text", { x: width, y: DATE_BASELINE, "text-anchor": "end" }, dateLabel(days[days.length - 1])),
  );
  const openRate = series === APP_SERIES ? ` (${formatOpenRate(frontTotal, backTotal)})` : "";
  return [legend(backText, frontText + openRate), chart];
}

/**
 * Such as "1 view" or "2 shown".
 * @param {number} count
 * @param {keyof Totals} key
 */
function countText(count, key) {
  return pluralize(count, key.replace(/s$/, ""), key);
}

/**
 * @param {string} backText
 * @param {string} frontText
 */
function legend(backText, frontText) {
  const backKey = h("span", { class: "chart-back" }, "■ ");
  const frontKey = h("span", { class: "chart-front" }, " ■ ");
  return h("p", {}, backKey, backText, " ", frontKey, frontText);
}

/**
 * The count at the top of the axis. It is chosen so that the middle grid line is a round number, such as 3 or 400.
 * @param {DayCount[]} days
 * @param {Series} series
 */
function roundedAxisTop(days, { back, front }) {
  const largest = Math.max(...days.flatMap((day) => [day[back], day[front]]));
  const middle = Math.max(largest / 2, 1);
  const powerOfTen = 10 ** Math.floor(Math.log10(middle));
  const roundedMiddle = Math.ceil(middle / powerOfTen) * powerOfTen;
  return 2 * roundedMiddle;
}

/**
 * @param {number} count
 * @param {number} axisTop
 */
function yOf(count, axisTop) {
  return PLOT_BOTTOM - (count / axisTop) * PLOT_HEIGHT;
}

/**
 * @param {number} count
 * @param {number} axisTop
 * @param {number} chartWidth
 */
function gridLine(count, axisTop, chartWidth) {
  const y = yOf(count, axisTop);
  const labelPosition = { x: PLOT_LEFT - AXIS_LABEL_GAP, y: y + AXIS_LABEL_DROP, "text-anchor": "end" };
  return [
    svg("line", { x1: PLOT_LEFT, x2: chartWidth, y1: y, y2: y }),
    svg("text", labelPosition, count.toLocaleString()),
  ];
}

/**
 * Makes a day's two bars, with the shorter one in front.
 * @param {DayCount} day
 * @param {Series} series
 * @param {number} index
 * @param {number} dayWidth
 * @param {number} axisTop
 */
function dayBars(day, { back, front }, index, dayWidth, axisTop) {
  const x = PLOT_LEFT + (index + BAR_MARGIN) * dayWidth;
  const width = dayWidth * (1 - 2 * BAR_MARGIN);

  /**
   * @param {number} count
   * @param {string} className
   */
  function bar(count, className) {
    const y = yOf(count, axisTop);
    return svg("rect", { class: className, x, width, y, height: PLOT_BOTTOM - y });
  }

  const bars = [bar(day[back], "chart-back"), bar(day[front], "chart-front")];
  const tooltip = svg("title", {}, `${dateLabel(day)}: ${countText(day[back], back)}, ${countText(day[front], front)}`);
  return svg("g", {}, tooltip, day[front] > day[back] ? bars.toReversed() : bars);
}

/**
 * Writes a day's date, such as "3 May". A date with no time is parsed as midnight in UTC, so it is written in UTC too.
 * @param {DayCount} dayCount
 */
function dateLabel({ day }) {
  return new Date(day).toLocaleDateString(undefined, { day: "numeric", month: "short", timeZone: "UTC" });
}
