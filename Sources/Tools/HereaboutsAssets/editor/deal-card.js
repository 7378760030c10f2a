// One deal on the Deals page, with its Stop button and its funnel: how many phones it has reached at each step.
import { api } from "./api.js";
import { DELIVERY_ROUTES } from "./deal-routes.js";
import { showConfirmation, showToast } from "./dialogs.js";
import { h } from "./dom.js";
import { row } from "./layout.js";
import { storyHash } from "./navigation.js";
import { canActAs } from "./session.js";
import { statusBadge } from "./story-status.js";
import { asSentence, joinPresent, pluralize, totalCount } from "./text.js";
import { formatDateTime } from "./time.js";
import { badge, button, figure, link, small, table } from "./widgets.js";

const FUNNEL_CAVEAT =
  "Accepted is not delivered. The last three come only from apps that report counts, and may come hours later.";

/**
 * Makes a deal's card.
 * @param {Deal} deal
 * @param {() => Promise<void>} onStopped
 */
export function dealCard(deal, onStopped) {
  const { funnel } = deal;
  const waitingText = `${pluralize(funnel.waiting, "phone")} not tried yet, or no longer in the audience. `;
  return h(
    "section",
    { class: "card stack" },
    titleRow(deal, onStopped),
    funnelFigures(funnel),
    funnel.withheld.length > 0 && withheldTable(funnel),
    small(funnel.waiting > 0 && waitingText, FUNNEL_CAVEAT),
  );
}

/**
 * @param {Deal} deal
 * @param {() => Promise<void>} onStopped
 */
function titleRow(deal, onStopped) {
  const title = canActAs("editor") ? link(deal.title, storyHash(deal.id)) : deal.title;
  return row(
    h("div", { class: "grow" }, h("h2", {}, title), small(subtitle(deal))),
    deal.status === "withdrawn" ? badge("Stopped", "bad") : statusBadge(deal),
    canBeStopped(deal) && button("Stop", () => stop(deal, onStopped), { class: "danger" }),
  );
}

/** @param {Deal} deal */
function subtitle({ publisher, route, start, end }) {
  const routeLabel = route && DELIVERY_ROUTES[route]?.label;
  const period = joinPresent([start && `from ${formatDateTime(start)}`, end && `until ${formatDateTime(end)}`], " ");
  return joinPresent([publisher, routeLabel, period], " · ");
}

/** @param {Deal} deal */
function canBeStopped({ status, end }) {
  if (status !== "published" || !end) return false;
  return new Date(end) > new Date();
}

/**
 * @param {Deal} deal
 * @param {() => Promise<void>} onStopped
 */
async function stop(deal, onStopped) {
  const isStopped = await showConfirmation({
    title: `Stop "${deal.title}"?`,
    body: "Nothing more is sent, and phones are asked to drop it. That may not reach every phone.",
    action: "Stop it",
    onConfirm: () => api.post(`/deals/${encodeURIComponent(deal.id)}/stop`),
  });
  if (!isStopped) return;
  showToast("Stopped.");
  await onStopped();
}

/** @param {Funnel} funnel */
function funnelFigures(funnel) {
  return h(
    "div",
    { class: "figures funnel" },
    figure(formatCount(funnel.targeted, funnel), "targeted", "info"),
    figure(formatCount(funnel.accepted, funnel), "accepted by APNs", "info"),
    figure(formatCount(totalCount(funnel.withheld), funnel), "withheld", "warn"),
    figure(formatCount(funnel.shown, funnel), "shown", "good"),
    figure(formatCount(funnel.opened, funnel), "opened", "good"),
    figure(formatCount(funnel.redeemed, funnel), "redeemed", "good"),
  );
}

/** @param {Funnel} funnel */
function withheldTable(funnel) {
  const rows = funnel.withheld.map((reason) => [
    `The ${reason.by}`,
    asSentence(reason.explanation),
    formatCount(reason.count, funnel),
  ]);
  return table(["Withheld by", "Why", "Phones"], rows);
}

/**
 * Writes one of a funnel's counts. A retailer's are rounded down to ten, so that none singles a person out.
 * @param {number} count
 * @param {Funnel} funnel
 */
function formatCount(count, funnel) {
  if (!funnel.is_rounded) return count.toLocaleString();
  return count === 0 ? "Under 10" : `${count.toLocaleString()}+`;
}
