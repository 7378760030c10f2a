// Finds and makes the report's elements, and prepares its canvases.
// The report's scripts are not modules. The next line tells the linter that the other scripts use these functions.
/* exported elementById, makeElement, cssColor, resetCanvas */

/**
 * One of the elements of report.html.
 * @param {string} id
 */
function elementById(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Makes an element. A string among its children is added as text, and never as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function makeElement(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * A colour of report.css, as it is in the current light or dark scheme.
 * @param {string} name The name of its variable, without the two dashes.
 */
function cssColor(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * Clears a canvas, and gives it as many pixels as the screen has there, so that it is sharp.
 * @param {HTMLCanvasElement} canvas
 * @returns {CanvasRenderingContext2D} A context that measures in CSS pixels.
 */
function resetCanvas(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}
