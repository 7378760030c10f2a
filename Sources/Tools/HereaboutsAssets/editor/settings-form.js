// What the forms of the Site, Appearance and Alert policy tabs share.
import { showToast } from "./dialogs.js";
import { h } from "./dom.js";
import { form, submitButton } from "./forms.js";
import { replacePage, setUnsavedWork } from "./navigation.js";

/**
 * Makes a form of cards above a Save button. Once it has been edited, the person is asked before they leave the page.
 * @param {object} options
 * @param {HTMLElement[]} options.cards
 * @param {string} options.saveLabel
 * @param {(values: FormValues) => Promise<void>} options.onSave It should end with `confirmSaveAndReload`.
 */
export function settingsForm({ cards, saveLabel, onSave }) {
  const noAttributes = {};
  const saveRow = h("div", noAttributes, submitButton(saveLabel));
  const element = form(onSave, noAttributes, cards, saveRow);
  element.addEventListener("input", (event) => {
    // A control with no name, such as a map's search box, is not a setting.
    const control = /** @type {HTMLInputElement} */ (event.target);
    if (control.name) setUnsavedWork(true);
  });
  return element;
}

/**
 * Says that a tab has been saved, and shows it afresh from what the server now has.
 * @param {string} tabName
 */
export function confirmSaveAndReload(tabName) {
  setUnsavedWork(false);
  showToast("Saved.");
  replacePage(`#/settings/${tabName}`);
}
