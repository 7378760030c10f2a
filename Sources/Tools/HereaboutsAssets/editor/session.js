// Who is signed in, and what they may do. Pages use this to hide controls; the server checks every request itself.

const BROWSER_TOKEN_KEY = "browser_token";

/**
 * What the session holds when the server's answer does not say otherwise. The members that are undefined are listed so
 * that signing out clears them. types-site.d.ts describes each.
 */
const SIGNED_OUT = {
  account: undefined,
  // Every request carries this token against cross-site request forgery. "none" stands in until the server gives one.
  // A sign-in must have the X-CSRF-Token header too, but the server accepts any value there.
  csrf_token: "none",
  // False if a proxy hides visitors' IP addresses from the server. Only admins are told.
  tells_clients_apart: undefined,
  // True if phones fetch the stories by squares of the map. Only admins are told.
  uses_tiles: undefined,
  is_storage_full: false,
};

/**
 * The current session, as the server last described it.
 * @type {Session}
 */
export const session = {
  ...SIGNED_OUT,
  // These stand in until the server answers. An empty `map_tiles` (the address of a provider's tiles) means no provider.
  site: { name: "Hereabouts", map_tiles: "", map_credit: "", map_credit_link: "" },
  // True until the site's first account has been made.
  needs_setup: false,
};

/** What pages call each role. */
export const ROLE_LABELS = { retailer: "Retailer", contributor: "Contributor", editor: "Editor", admin: "Admin" };

/** For each required role, the roles that satisfy it. Retailers and contributors cannot act as each other. */
const SATISFYING_ROLES = {
  anyone: ["retailer", "contributor", "editor", "admin"],
  retailer: ["retailer", "editor", "admin"],
  contributor: ["contributor", "editor", "admin"],
  editor: ["editor", "admin"],
  admin: ["admin"],
};

/**
 * Whether the person who is signed in may do what a role may.
 * @param {Role | "anyone"} role "anyone" means anyone who is signed in.
 */
export function canActAs(role) {
  if (!session.account) return false;
  return SATISFYING_ROLES[role].includes(session.account.role);
}

/**
 * Takes the server's answer as the current session.
 * @param {Session} answer
 */
export function updateSession(answer) {
  Object.assign(session, SIGNED_OUT, answer);
  if (answer.browser_token) localStorage.setItem(BROWSER_TOKEN_KEY, answer.browser_token);
}

/**
 * The token that shows that this browser has signed in before, or null if it has not. It lets a sign-in use a separate
 * queue at the server, which people who guess passwords cannot fill.
 */
export function knownBrowserToken() {
  return localStorage.getItem(BROWSER_TOKEN_KEY);
}
