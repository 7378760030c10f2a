// The four delivery routes of a deal: the ways in which phones can learn of it when it goes live.

/**
 * @typedef {object} DeliveryRoute
 * @property {string} label
 * @property {"woken" | "told"} effect A silent push wakes a phone, which then decides. A visible push tells its owner.
 * @property {string} reaches Who gets the deal.
 * @property {string} costs What it takes of each phone.
 * @property {string} reveals What the server learns about each phone.
 */

/**
 * The routes, by the names that the server gives them.
 * @type {Record<string, DeliveryRoute>}
 */
export const DELIVERY_ROUTES = {
  fresh_fix: {
    label: "Fresh fix",
    effect: "woken",
    reaches: "Phones that iOS wakes, if they are near and not in a vehicle.",
    costs: "A silent push and a few seconds of GPS for each phone in the area.",
    reveals: "A square of 7 km, or a city.",
  },
  cached_fix: {
    label: "Cached fix",
    effect: "woken",
    reaches: "Only those of them that took a fix in the last half hour.",
    costs: "A silent push, and no GPS.",
    reveals: "A square of 7 km, or a city.",
  },
  last_location: {
    label: "Last location",
    effect: "told",
    reaches: "Phones that opted in and were near when they last reported. Some will have left, or be driving.",
    costs: "One visible push for each, and reports as they move.",
    reveals: "Where each is, to 500 m or exactly.",
  },
  presence: {
    label: "Presence",
    effect: "told",
    reaches: "Phones that opted in and are in the shop.",
    costs: "One visible push for each, and a report at each shop.",
    reveals: "Which shops each one visits, and when.",
  },
};

/** The names of the routes, in the order in which pages list them. */
export const ROUTE_NAMES = Object.keys(DELIVERY_ROUTES);
