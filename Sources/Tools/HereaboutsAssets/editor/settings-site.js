// The Site tab of the settings: the site's name and home, its geocoder, its base map and its rules for imports.
//
// The geocoder is the service that turns addresses into positions. The base map is the picture of streets under the
// markers, which comes from this server or a provider in square images called tiles.
import { SERVER_ROOT } from "./addresses.js";
import { api, refreshSession } from "./api.js";
import { showDialog } from "./dialogs.js";
import { setChildren } from "./dom.js";
import { checkbox, field, input, select } from "./fields.js";
import { card, fieldColumns, row } from "./layout.js";
import { setUnsavedWork } from "./navigation.js";
import { hasLocalMap } from "./place-names.js";
import { confirmSaveAndReload, settingsForm } from "./settings-form.js";
import { HomeAreaEditor } from "./settings-home-area.js";
import { pluralize, splitList } from "./text.js";
import { timeZoneField } from "./time-fields.js";
import { button, externalLink, link, small } from "./widgets.js";

/** The services that can turn an imported address into a position. */
const GEOCODER_CHOICES = {
  none: "None",
  map: "The local map: addresses, corners and names, with no outside service",
  census: "US Census Bureau: quick, for US street addresses and corners",
  nominatim: "Nominatim: worldwide, and knows names such as City Hall",
};

/** The last part of this tab's address, #/settings/site. */
const TAB_NAME = "site";

const NOMINATIM_POLICY_ADDRESS = "https://operations.osmfoundation.org/policies/nominatim/";

const OPEN_STREET_MAP = {
  tiles: "https://tile.openstreetmap.org/{z}/{x}/{y}.png",
  credit: "© OpenStreetMap contributors",
  creditLink: "https://www.openstreetmap.org/copyright",
};

/**
 * Shows the tab.
 * @param {HTMLElement} body
 * @param {AbortSignal} signal The home area's map is removed when this fires.
 */
export async function showSiteTab(body, signal) {
  /** @type {Settings} */
  const settings = await api.get("/settings");
  const homeEditor = new HomeAreaEditor(settings.home);
  const form = settingsForm({
    cards: [homeCard(settings, homeEditor), geocoderCard(settings), baseMapCard(settings), importsCard(settings)],
    saveLabel: "Save the settings",
    onSave: (values) => save(values, homeEditor.area, settings),
  });
  setChildren(body, form);
  homeEditor.showMap(signal);
}

/**
 * @param {Settings} settings
 * @param {HomeAreaEditor} homeEditor
 */
function homeCard(settings, homeEditor) {
  const townInput = input("home_name", settings.home_name, { placeholder: "Philadelphia, PA" });
  const addressInput = input("address", settings.address, { type: "url", placeholder: SERVER_ROOT.href });
  const fields = fieldColumns(
    field("Name of the site", input("name", settings.name)),
    field("Home town", townInput, "It is added to an imported address that names no town."),
    field("Public address", addressInput, "For shared links, invitations and uploads."),
    timeZoneField(settings.time_zone),
  );
  return card("Home", fields, homeEditor.elements);
}

/** @param {Settings} settings */
function geocoderCard(settings) {
  const serverHint = "For Nominatim, your own or https://nominatim.openstreetmap.org. For the Census, leave it blank.";
  const contactInput = input("geocoder_contact", settings.geocoder_contact, { type: "email" });
  const rateAttributes = { type: "number", step: "any", min: 0.01, required: true };
  return card(
    "Geocoder",
    field("Service", select("geocoder", GEOCODER_CHOICES, settings.geocoder), "Imported addresses are sent to it."),
    !hasLocalMap() && small("There is no local map yet. ", link("Upload an extract", "#/settings/map"), "."),
    small(
      "Before you type the address of the public Nominatim server, read ",
      externalLink("its usage policy", NOMINATIM_POLICY_ADDRESS),
      ". It forbids personal data such as people's homes, and large jobs.",
    ),
    fieldColumns(
      field("Server", input("geocoder_url", settings.geocoder_url, { type: "url" }), serverHint),
      field("Contact email", contactInput, "Sent to Nominatim."),
      field("Requests a second", input("geocoder_per_second", settings.geocoder_per_second, rateAttributes)),
    ),
  );
}

/** @param {Settings} settings */
function baseMapCard(settings) {
  const tilesInput = input("map_tiles", settings.map_tiles);
  const creditInput = input("map_credit", settings.map_credit);
  const creditLinkInput = input("map_credit_link", settings.map_credit_link, { type: "url" });

  function useOpenStreetMap() {
    tilesInput.value = OPEN_STREET_MAP.tiles;
    creditInput.value = OPEN_STREET_MAP.credit;
    creditLinkInput.value = OPEN_STREET_MAP.creditLink;
    setUnsavedWork(true);
  }

  const tilesHint = "With {z}, {x} and {y}. The provider sees which areas editors and readers look at.";
  return card(
    "Base map",
    checkbox("draw_local_map", "Draw streets from the local map, unless a provider is given", !settings.hide_local_map),
    field("A provider's tiles", tilesInput, tilesHint),
    fieldColumns(field("Credit", creditInput), field("Link for the credit", creditLinkInput)),
    row(
      button("Use OpenStreetMap", useOpenStreetMap),
      small("Its server is for light use, so choose another provider before you share the site."),
    ),
  );
}

/** @param {Settings} settings */
function importsCard(settings) {
  return card(
    "Imports",
    field(
      "Sensitive categories",
      input("sensitive_categories", settings.sensitive_categories.join(", ")),
      "A story with one of these words in a category is never published by an import or in bulk. A person must do it.",
    ),
    checkbox(
      "allow_private_fetches",
      "Let editors fetch feeds and sites from private addresses, such as this server's own network",
      settings.allow_private_fetches,
    ),
  );
}

/**
 * @param {FormValues} values
 * @param {Place | undefined} home The area that the site covers, if it has one.
 * @param {Settings} opened The settings as they were when the tab opened.
 */
async function save(values, home, opened) {
  const { draw_local_map: drawsLocalMap, ...otherValues } = values;
  const answer = await api.put("/settings", {
    ...otherValues,
    hide_local_map: !drawsLocalMap,
    // With this, the server refuses the write if someone else has saved the settings since.
    version: opened.version,
    // Null removes the home area. Leaving the member out would keep it.
    home: home ?? null,
    geocoder_per_second: Number(values.geocoder_per_second),
    // A form has no value for a checkbox that is not ticked, so this turns that into false.
    allow_private_fetches: Boolean(values.allow_private_fetches),
    sensitive_categories: splitList(values.sensitive_categories),
  });
  // The session holds a copy of the site's settings, which is now out of date.
  await refreshSession();
  // `held` counts the published stories that are now drafts, because their category has become sensitive.
  if (answer.held) await showHeldStories(answer.held);
  confirmSaveAndReload(TAB_NAME);

  // The page's content security policy names the base map's host, and the browser reads that only when the page loads.
  if (values.map_tiles !== opened.map_tiles) location.reload();
}

/** @param {number} count The number of published stories that a new sensitive category has turned into drafts. */
async function showHeldStories(count) {
  const subject = pluralize(count, "published story is", "published stories are");
  await showDialog({
    title: "Some stories are now drafts",
    body: `${subject} in a category that is now sensitive. They are under Stories, as "Held back".`,
  });
}
