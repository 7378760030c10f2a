// The Settings page, which only admins see. It draws the row of tabs, and each tab has a file of its own.
import { h, setChildren } from "./dom.js";
import { columnPage, heading, stack } from "./layout.js";
import { showAppearanceTab } from "./settings-appearance.js";
import { showKeysTab } from "./settings-keys.js";
import { showMapTab } from "./settings-map.js";
import { showPeopleTab } from "./settings-people.js";
import { showPolicyTab } from "./settings-policy.js";
import { showSharingTab } from "./settings-sharing.js";
import { showSiteTab } from "./settings-site.js";

/**
 * @typedef {object} Tab
 * @property {string} name The last part of its address, as in #/settings/site.
 * @property {string} label
 * @property {(body: HTMLElement, signal: AbortSignal) => Promise<void>} show Fills the space under the tabs.
 */

/** @type {Tab[]} */
const TABS = [
  { name: "site", label: "Site", show: showSiteTab },
  { name: "appearance", label: "Appearance", show: showAppearanceTab },
  { name: "map", label: "Map", show: showMapTab },
  { name: "policy", label: "Alert policy", show: showPolicyTab },
  { name: "people", label: "People", show: showPeopleTab },
  { name: "keys", label: "API keys", show: showKeysTab },
  { name: "sharing", label: "Share and export", show: showSharingTab },
];

/**
 * Shows the tab that the address names, or else the first.
 * @param {View} view Its `root` is the element to fill, and its `signal` fires when the person leaves the page.
 */
export async function showSettingsPage({ root, path, signal }) {
  // The path of #/settings/site is ["settings", "site"].
  const tabName = path[1];
  const currentTab = TABS.find((tab) => tab.name === tabName) ?? TABS[0];
  const links = TABS.map((tab) => tabLink(tab, tab === currentTab));
  const tabBar = h("nav", { class: "row tabs", "aria-label": "Settings" }, links);
  const body = stack();
  setChildren(root, columnPage(heading("Settings"), tabBar, body));
  await currentTab.show(body, signal);
}

/**
 * @param {Tab} tab
 * @param {boolean} isCurrent
 */
function tabLink(tab, isCurrent) {
  return h("a", { href: `#/settings/${tab.name}`, "aria-current": isCurrent && "page" }, tab.label);
}
