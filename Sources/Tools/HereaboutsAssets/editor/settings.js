// What admins choose: the site, and the alert policy.
import { adopt, call, publicAddress, session } from "./api.js";
import { button, card, counting, fill, h, heading } from "./dom.js";
import { ask, checkbox, field, form, input, select, splitList, toast } from "./forms.js";
import { frame, outline, pointAt } from "./map.js";
import { searchableMap } from "./map-tools.js";
import { showKeys, showPeople } from "./people.js";
import { go } from "./signin.js";
import { zoneField } from "./time.js";

const openStreetMap = { map_tiles: "https://tile.openstreetmap.org/{z}/{x}/{y}.png", map_credit: "© OpenStreetMap contributors", map_credit_link: "https://www.openstreetmap.org/copyright" };

/** @type {Record<string, [label: string, show: (body: HTMLElement, signal: AbortSignal) => Promise<void>]>} */
const tabs = { site: ["Site", showSite], policy: ["Alert policy", showPolicy], people: ["People", showPeople], keys: ["API keys", showKeys], sharing: ["Embed and export", showSharing] };

/** @param {View} view */
export async function showSettings({ root, path, signal }) {
  const [tab, body] = [Object.hasOwn(tabs, path[1]) ? path[1] : "site", h("div", { class: "stack" })];
  const links = Object.entries(tabs).map(([name, [label]]) => h("a", { href: `#/settings/${name}`, "aria-current": name === tab && "page" }, label));
  fill(root, h("div", { class: "page stack" }, heading("Settings"), h("nav", { class: "row tabs", "aria-label": "Settings" }, links), body));
  await tabs[tab][1](body, signal);
}

/** @type {(tab: string) => void} */
function saved(tab) {
  session.hasUnsavedWork = false;
  toast("Saved.");
  go(`#/settings/${tab}`);
}

const guarded = { oninput: (/** @type {any} */ event) => (session.hasUnsavedWork ||= Boolean(event.target.name)) };

/** @type {(body: HTMLElement, signal: AbortSignal) => Promise<void>} */
async function showSite(body, signal) {
  const settings = await call("GET /settings");
  const holder = h("div", { class: "short" });
  /** @type {Place | undefined} */
  let home = settings.home;
  /** @type {(label: string, name: string, hint?: string, attributes?: object) => HTMLElement} */
  const text = (label, name, hint, attributes) => field(label, input(name, settings[name], attributes), hint);
  /** @param {Record<string, string>} values */
  async function save(values) {
    const { held } = await call("PUT /settings", {
      ...values, version: settings.version, home: home ?? null, geocoder_per_second: +values.geocoder_per_second, allow_private_fetches: Boolean(values.allow_private_fetches),
      sensitive_categories: splitList(values.sensitive_categories),
    });
    adopt(await call("GET /session"));
    if (held) await ask("Some stories are now drafts", `${counting(held, "published story is", "published stories are")} in a category that is now sensitive. They are under Stories, as "Held back".`, []);
    saved("site");
    // The browser learns which base map it may reach only when the page loads.
    if (values.map_tiles !== settings.map_tiles) location.reload();
  }
  function useOpenStreetMap() {
    for (const [name, value] of Object.entries(openStreetMap)) {
      const box = body.querySelector(`[name=${name}]`);
      if (box instanceof HTMLInputElement) box.value = value;
    }
    session.hasUnsavedWork = true;
  }
  const providers = { none: "None", census: "US Census Bureau: quick, for US street addresses and corners", nominatim: "Nominatim: worldwide, and knows names such as City Hall" };
  fill(body, form(save, guarded,
    card("Home", h("div", { class: "columns" }, text("Name of the site", "name"), text("Home town", "home_name", "For addresses that name none.", { placeholder: "Philadelphia, PA" }),
      text("Public address", "address", "For invitations, the embed code and uploaded images.", { type: "url", placeholder: location.origin }), zoneField(settings.time_zone)),
      holder, h("div", { class: "row" }, button("Use this view as the home area", () => setHome(viewed())), button("Have none", () => setHome(undefined), { class: "quiet" }),
        h("small", {}, "An imported row outside it goes to review."))),
    card("Geocoder", field("Service", select("geocoder", providers, settings.geocoder), "Imported addresses are sent to it."),
      h("small", {}, "Before you type the address of the public Nominatim server, read ",
        h("a", { href: "https://operations.osmfoundation.org/policies/nominatim/", target: "_blank", rel: "noopener" }, "its usage policy"),
        ". It forbids personal data such as people's homes, and large jobs."),
      h("div", { class: "columns" }, text("Server", "geocoder_url", "For Nominatim, your own or https://nominatim.openstreetmap.org. For the Census, leave it blank.", { type: "url" }), text("Contact email", "geocoder_contact", "Sent to Nominatim.", { type: "email" }),
        text("Requests a second", "geocoder_per_second", undefined, { type: "number", step: "any", min: 0.01, required: true }))),
    card("Base map", text("Tiles", "map_tiles", "With {z}, {x} and {y}. Blank is none. The provider sees which areas editors and readers look at."),
      h("div", { class: "columns" }, text("Credit", "map_credit"), text("Link for the credit", "map_credit_link", undefined, { type: "url" })),
      h("div", { class: "row" }, button("Use OpenStreetMap", useOpenStreetMap), h("small", {}, "Its server is for light use, so choose another provider before you embed the reader's page."))),
    card("Imports", field("Sensitive categories", input("sensitive_categories", settings.sensitive_categories.join(", ")), "A story with one of these words in a category is published only by a person, one story at a time."),
      checkbox("allow_private_fetches", "Let editors fetch feeds and sites from private addresses, such as this server's own network", settings.allow_private_fetches)),
    h("div", {}, h("button", { class: "primary" }, "Save the settings"))));
  const { map } = searchableMap(holder, signal, (found) => map.setView([found.lat, found.lon], 10, { animate: false }));
  const ring = L.layerGroup().addTo(map);
  const viewed = () => ({ ...pointAt(map.getCenter()), radius: Math.min(Math.round(map.getCenter().distanceTo([map.getBounds().getNorth(), map.getCenter().lng]) * 0.95), 2e6) });
  /** @param {Place | undefined} area */
  function setHome(area) {
    [home, session.hasUnsavedWork] = [area, area !== settings.home];
    ring.clearLayers();
    if (area) outline(area, { color: "#1d55b0" }).addTo(ring);
  }
  setHome(home);
  frame(map, home ? [home] : []);
}

/** @param {HTMLElement} body */
async function showPolicy(body) {
  const { alerts_enabled, policy, version } = await call("GET /v1/config");
  /** @type {[name: string, label: string, seconds: number, hint: string][]} */
  const numbers = [["daily_cap", "Alerts a day", 1, "4"], ["least_gap_seconds", "Minutes between alerts", 60, "30"], ["repeat_seconds", "Days before a repeat", 86400, "never"], ["dwell_seconds", "Seconds to stay first", 1, "0"]];
  const switches = { one_story_per_spot: "Only the best story at a spot", alert_when_already_inside: "Tell those already there", alert_cyclists: "Alert cyclists", silent_in_vehicle: "Silent alerts in a vehicle" };
  /** @type {(name: string, scale?: number) => string | number} */
  const shown = (name, scale) => (policy[name] === null ? "none" : scale && name in policy ? policy[name] / scale : (policy[name] ?? ""));
  /** @type {(text: string, parse: (text: string) => unknown) => unknown} */
  const read = (text, parse) => (text.trim() === "" ? "default" : text.trim() === "none" ? null : parse(text));
  /** @param {Record<string, string>} values */
  async function save(values) {
    const chosen = Object.fromEntries([
      ...numbers.map(([name, , scale]) => [name, read(values[`policy.${name}`], (text) => Math.round(+text * scale))]),
      ...Object.keys(switches).map((name) => [name, read(values[name], (text) => text === "true")]), ["quiet_hours", read(values["policy.quiet_hours"], String)],
    ]);
    await call(`PUT /v1/config?version=${version}`, { alerts_enabled: Boolean(values.alerts_enabled), policy: chosen });
    saved("policy");
  }
  fill(body, form(save, guarded,
    card("Alerts", checkbox("alerts_enabled", "Phones may alert", alerts_enabled), h("small", {}, "A change here reaches a phone at its first wake-up after about three hours.")),
    card("Limits", h("small", {}, "What is blank is left to the app, whose default is shown in grey. Write none to lift a limit."), h("div", { class: "columns" },
      numbers.map(([name, label, scale, hint]) => field(label, input(`policy.${name}`, shown(name, scale), { placeholder: hint, pattern: "\\s*(\\d+(\\.\\d+)?|none)\\s*" }))),
      field("Quiet hours", input("policy.quiet_hours", shown("quiet_hours"), { placeholder: "22:00-07:00" })),
      Object.entries(switches).map(([name, label]) => field(label, select(name, { "": "As the app has it", true: "Yes", false: "No" }, `${policy[name] ?? ""}`))))),
    h("div", {}, h("button", { class: "primary" }, "Save the policy"))));
}

/** @param {HTMLElement} body */
async function showSharing(body) {
  const code = `<iframe src="${publicAddress()}/reader" title="Stories on the map" width="100%" height="520" allow="geolocation" style="border:0"></iframe>`;
  fill(body,
    card("The reader's page", h("p", {}, "A public map of the live stories, with a button for those near the reader. ", h("a", { href: "/reader", target: "_blank" }, "Open it")),
      field("To embed it", h("textarea", { readonly: true, rows: 3 }, code), "Add ?lat=39.95&lon=-75.16&zoom=15 to the address to choose where it opens.")),
    card("Export", h("p", {}, "Stories, settings, accounts, images and the review queue, in one file that hereabouts import reads into a new site. It holds drafts and the hashes of passwords, so keep it private."),
      h("div", { class: "row" }, h("a", { class: "button", href: "/editor/api/export.jsonl" }, "Download everything"), h("a", { class: "button", href: "/editor/api/stories.csv" }, "Only the stories, as CSV"))));
}
