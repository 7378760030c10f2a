// Modal dialogs, and toasts: the brief messages in the corner of the window.
import { h, setChildren } from "./dom.js";
import { input } from "./fields.js";
import { form } from "./forms.js";
import { row } from "./layout.js";
import { SECOND_MS } from "./timers.js";
import { button } from "./widgets.js";

/** How long a toast stays, and so how long its Undo button can be pressed. */
const TOAST_MS = 9 * SECOND_MS;

/**
 * Shows a dialog, and waits until it closes.
 * @param {object} options
 * @param {string} options.title
 * @param {Child} options.body Text, or elements, which may be fields.
 * @param {string[]} [options.choices] The labels of the buttons, the main one first. With none, there is only Close.
 * @param {(values: FormValues) => unknown} [options.onSubmit] Called when one of the choices is pressed. If it throws,
 *   the dialog shows the error and stays open.
 * @returns {Promise<string | undefined>} The label that was chosen, or undefined if the dialog was cancelled.
 */
export function showDialog({ title, body, choices = [], onSubmit }) {
  const dialog = h("dialog", { "aria-label": title });

  /**
   * Handles the form's submission.
   * @param {FormValues} values
   * @param {string} choice The `value` of the button that submitted the form, which is its label.
   */
  async function choose(values, choice) {
    await onSubmit?.(values);
    dialog.close(choice);
  }

  const cancelButton = button(choices.length > 0 ? "Cancel" : "Close", () => dialog.close());
  const actions = h("div", { class: "row actions" }, cancelButton, choices.map(choiceButton));
  const content = typeof body === "string" ? h("p", {}, body) : body;
  const formAttributes = {};
  setChildren(dialog, form(choose, formAttributes, h("h2", {}, title), content, actions));
  // A link in the dialog may lead to another page.
  dialog.addEventListener("click", (event) => {
    if (event.target instanceof HTMLElement && event.target.matches("a[href^='#/']")) dialog.close();
  });
  document.body.append(dialog);
  dialog.showModal();

  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue || undefined);
    });
  });
}

/**
 * Makes a button that submits the dialog's form.
 * @param {string} label
 * @param {number} index
 */
function choiceButton(label, index) {
  return h("button", { value: label, class: index === 0 ? "primary" : "" }, label);
}

/**
 * Shows a dialog with one action and Cancel.
 * @param {object} options
 * @param {string} options.title
 * @param {Child} options.body
 * @param {string} options.action The label of the button that confirms.
 * @param {(values: FormValues) => unknown} [options.onConfirm] If it throws, the dialog shows the error and stays open.
 * @returns {Promise<boolean>} Whether the action was confirmed.
 */
export async function showConfirmation({ title, body, action, onConfirm }) {
  const choice = await showDialog({ title, body, choices: [action], onSubmit: onConfirm });
  return choice !== undefined;
}

/**
 * Shows a key or a link that cannot be shown again, with a button that copies it.
 * @param {{title: string, explanation: string, secret: string}} options
 */
export async function showSecret({ title, explanation, secret }) {
  await showDialog({ title, body: [h("p", {}, explanation), copyableText("secret", title, secret)] });
}

/**
 * Makes a field that cannot be changed, with a button that copies it.
 * @param {string} name
 * @param {string} label For a screen reader.
 * @param {string} text
 */
export function copyableText(name, label, text) {
  const textInput = input(name, text, { readonly: true, "aria-label": label, class: "grow" });
  textInput.addEventListener("focus", () => textInput.select());
  const copyButton = button("Copy", async () => {
    await navigator.clipboard.writeText(text);
    setChildren(copyButton, "Copied");
  });
  return row(textInput, copyButton);
}

/**
 * Shows a brief message, in place of any earlier one.
 * @param {string} text
 * @param {() => unknown} [onUndo] If this is given, the toast has an Undo button.
 */
export function showToast(text, onUndo) {
  const toast = h("div", { class: "toast" }, h("span", { class: "grow" }, text));
  if (onUndo) {
    const undoButton = button("Undo", () => {
      toast.remove();
      onUndo();
    });
    toast.append(undoButton);
  }
  document.getElementById("toasts")?.replaceChildren(toast);
  setTimeout(() => toast.remove(), TOAST_MS);
}
