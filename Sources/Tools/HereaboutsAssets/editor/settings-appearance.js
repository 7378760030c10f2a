// The Appearance tab of the settings: the public site's tagline, logo, colour and language, with a preview.
import { api, refreshSession } from "./api.js";
import { h, setChildren } from "./dom.js";
import { field, fieldGroup, input, select } from "./fields.js";
import { chooseFilesButton } from "./file-upload.js";
import { formValues } from "./forms.js";
import { card, fieldColumns, row } from "./layout.js";
import { confirmSaveAndReload, settingsForm } from "./settings-form.js";
import { uploadLogo } from "./uploads.js";
import { button, small, softText } from "./widgets.js";

const TAB_NAME = "appearance";
const DEFAULT_COLOR = "#c2410c";
const LANGUAGE_CHOICES = { "": "Each reader's own", en: "English", es: "Spanish" };
/** On a colour that is brighter than this, from 0 to 1, black text has more contrast than white. */
const BRIGHTEST_UNDER_WHITE_TEXT = 0.179;
/** How much red, green and blue each add to a colour's brightness, by the WCAG's formula. */
const BRIGHTNESS_WEIGHTS = [0.2126, 0.7152, 0.0722];
/** A screen's light grows by about this power of a colour's value. */
const GAMMA = 2.2;

/**
 * Shows the tab.
 * @param {HTMLElement} body
 */
export async function showAppearanceTab(body) {
  /** @type {Settings} */
  const settings = await api.get("/settings");
  const preview = h("div", { class: "site-preview" });
  const form = settingsForm({
    cards: [appearanceCard(settings), card("Preview", preview, small("A sketch of the top of the site."))],
    saveLabel: "Save the appearance",
    onSave: (values) => save(values, settings),
  });
  const showPreview = () => drawPreview(preview, settings.name, formValues(form));
  form.addEventListener("input", showPreview);
  showPreview();
  setChildren(body, form);
}

/** @param {Settings} settings */
function appearanceCard(settings) {
  const taglineInput = input("tagline", settings.tagline, { placeholder: "What happened here, street by street" });
  const languageMenu = select("language", LANGUAGE_CHOICES, settings.language ?? "");
  return card(
    "The public site",
    field("Tagline", taglineInput, "One sentence, for the front page and for search engines."),
    fieldColumns(
      logoField(settings.logo),
      colorField(settings.color ?? DEFAULT_COLOR),
      field("Language", languageMenu, "For the site's own words. Stories are not translated."),
    ),
  );
}

/** @param {string | undefined} name The uploaded image's. */
function logoField(name) {
  const nameInput = input("logo", name, { type: "hidden" });
  const uploadButton = chooseFilesButton("Upload", { accept: "image/*" }, async ([file]) => {
    setValue(nameInput, await uploadLogo(file));
    removeButton.hidden = false;
  });
  const removeButton = button("Remove", remove, { class: "quiet", hidden: !name });

  function remove() {
    setValue(nameInput, "");
    removeButton.hidden = true;
    uploadButton[0].focus();
  }

  return fieldGroup("Logo", row(nameInput, uploadButton, removeButton), small("A PNG keeps its transparency."));
}

/** @param {string} color */
function colorField(color) {
  const colorInput = input("color", color, { type: "color", "aria-label": "Colour" });
  const resetButton = button("Use the default", () => setValue(colorInput, DEFAULT_COLOR), { class: "quiet" });
  return fieldGroup("Colour", row(colorInput, resetButton));
}

/**
 * Sets a value, and tells the form of it as if it had been typed.
 * @param {HTMLInputElement} control
 * @param {string} value
 */
function setValue(control, value) {
  control.value = value;
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * @param {HTMLElement} preview
 * @param {string} siteName
 * @param {FormValues} values
 */
function drawPreview(preview, siteName, { tagline, logo, color, language }) {
  preview.style.setProperty("--brand", color);
  preview.style.setProperty("--on-brand", brightness(color) > BRIGHTEST_UNDER_WHITE_TEXT ? "#000" : "#fff");
  setChildren(
    preview,
    logo && h("img", { src: `editor/api/images/${logo}`, alt: "The logo" }),
    h("div", { class: "grow" }, h("strong", {}, siteName), softText(tagline)),
    h("span", { class: "sample-button" }, language === "es" ? "Cerca de mí" : "Near me"),
  );
}

/** @param {string} color Such as "#c2410c". */
function brightness(color) {
  const channels = color.match(/\w\w/g) ?? [];
  const lights = channels.map((digits) => (parseInt(digits, 16) / 0xff) ** GAMMA);
  return lights.reduce((total, light, index) => total + light * BRIGHTNESS_WEIGHTS[index], 0);
}

/**
 * @param {FormValues} values An empty one brings back the default.
 * @param {Settings} opened The settings as they were when the tab opened.
 */
async function save(values, opened) {
  const color = values.color === DEFAULT_COLOR ? "" : values.color;
  await api.put("/settings", { ...values, color, version: opened.version });
  await refreshSession();
  confirmSaveAndReload(TAB_NAME);
}
