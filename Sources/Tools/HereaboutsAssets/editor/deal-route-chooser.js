// The radio buttons with which a new deal's delivery route is chosen. Each shows how many phones it would reach.
//
// A deal is a shop's offer, and its delivery route is the way in which it reaches phones. deal-routes.js describes the
// four routes.
import { DELIVERY_ROUTES, ROUTE_NAMES } from "./deal-routes.js";
import { h, setChildren } from "./dom.js";
import { canActAs } from "./session.js";
import { badge, small } from "./widgets.js";

/** A group of radio buttons named "route", for the form on the New deal page. */
export class RouteChooser {
  /** What the caller puts in its form. */
  element = h("div", { class: "stack", role: "radiogroup", "aria-label": "Route" });

  /** The badge with each route's audience, by the route's name. */
  #audienceBadges = Object.fromEntries(ROUTE_NAMES.map((name) => [name, badge("…", "info")]));

  /**
   * Lists the routes that may be used from a shop, and chooses the first.
   * @param {Shop} shop
   */
  showRoutesOf(shop) {
    const allowedNames = ROUTE_NAMES.filter((name) => isAllowed(name, shop));
    const choices = allowedNames.map((name, index) => this.#choice(name, index === 0));
    setChildren(this.element, choices);
  }

  /**
   * Shows the server's estimate beside each route.
   * @param {Record<string, number>} phoneCounts By the route's name. Each is rounded down to a multiple of ten, so 0
   *   stands for 0 to 9.
   */
  showAudiences(phoneCounts) {
    for (const name of ROUTE_NAMES) {
      const count = phoneCounts[name];
      const size = count ? `About ${count.toLocaleString()}` : "Under 10";
      // `effect` is the word for what the route does to a phone. The badge reads, say, "About 120 woken" for a route
      // with a silent push, or "Under 10 told" for one with a visible push.
      setChildren(this.#audienceBadges[name], `${size} ${DELIVERY_ROUTES[name].effect}`);
    }
  }

  /**
   * @param {string} name
   * @param {boolean} checked
   */
  #choice(name, checked) {
    const route = DELIVERY_ROUTES[name];
    const description = h(
      "span",
      { class: "grow" },
      h("strong", {}, route.label),
      " ",
      this.#audienceBadges[name],
      small(h("b", {}, "Reaches: "), route.reaches),
      small(h("b", {}, "Costs: "), route.costs),
      small(h("b", {}, "Reveals: "), route.reveals),
    );
    const radioButton = h("input", { type: "radio", name: "route", value: name, checked });
    return h("label", { class: "check route" }, radioButton, description);
  }
}

/**
 * A retailer may use only the routes that are switched on for the shop. An editor may also use the others, except
 * "presence", which reaches the phones inside the shop. That route works only if it is switched on, since only then are
 * phones told where the shop is.
 * @param {string} routeName
 * @param {Shop} shop
 */
function isAllowed(routeName, shop) {
  if (shop.routes.includes(routeName)) return true;
  return canActAs("editor") && routeName !== "presence";
}
