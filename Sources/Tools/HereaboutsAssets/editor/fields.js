// The controls that forms are made of. Submitting a form is in forms.js.
import { h } from "./dom.js";
import { small } from "./widgets.js";

/** The server refuses a shorter password. */
const SHORTEST_PASSWORD = 10;

/**
 * Puts a label above a control, and a hint below it.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {Child} [hint]
 */
export function field(label, control, hint) {
  return h("label", { class: "field" }, h("span", {}, label), control, hint && small(hint));
}

/**
 * Puts a heading above several controls, as `field` puts a label above one.
 * @param {string} label
 * @param {...Child} children
 */
export function fieldGroup(label, ...children) {
  return h("div", { class: "field", role: "group", "aria-label": label }, h("span", {}, label), children);
}

/**
 * Makes an <input>, with the browser's autofill off unless the attributes set `autocomplete`.
 * @param {string} name The name under which its form submits it. With "", it is not submitted.
 * @param {string | number | null} [value]
 * @param {Attributes} [attributes]
 */
export function input(name, value, attributes = {}) {
  return h("input", { name, value, autocomplete: "off", ...attributes });
}

/**
 * Makes a checkbox with a label at its right.
 * @param {string} name
 * @param {Child} label
 * @param {boolean} checked
 */
export function checkbox(name, label, checked) {
  return h("label", { class: "check" }, h("input", { type: "checkbox", name, checked }), label);
}

/**
 * Makes a drop-down menu.
 * @param {string} name
 * @param {Record<string, string>} choices The label of each value.
 * @param {string | null} [selected]
 * @param {Attributes} [attributes]
 */
export function select(name, choices, selected, attributes = {}) {
  const options = Object.entries(choices).map(([value, label]) =>
    h("option", { value, selected: value === selected }, label),
  );
  return h("select", { name, ...attributes }, options);
}

/**
 * Makes a drop-down menu that starts with nothing chosen, and must not be left so.
 * @param {string} name
 * @param {Record<string, string>} choices The label of each value.
 */
export function requiredSelect(name, choices) {
  return select(name, { "": "Choose…", ...choices }, "", { required: true });
}

/**
 * Makes the choices of a `select` in which each value is its own label.
 * @param {string[]} values
 */
export function choicesFromValues(values) {
  return Object.fromEntries(values.map((value) => [value, value]));
}

/**
 * Makes the field for a password that the person already has.
 * @param {string} label
 * @param {string} name
 */
export function currentPasswordField(label, name) {
  return field(label, input(name, "", { type: "password", required: true, autocomplete: "current-password" }));
}

/** Makes the field, named "password", in which the person chooses a password. */
export function newPasswordField() {
  const attributes = { type: "password", required: true, minlength: SHORTEST_PASSWORD, autocomplete: "new-password" };
  const hint = `At least ${SHORTEST_PASSWORD} characters. A few words will do.`;
  return field("New password", input("password", "", attributes), hint);
}
