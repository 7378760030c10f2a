// Builds elements. Pages never parse markup, so nothing that a story holds can become HTML.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const LISTENER_PREFIX = "on";

/**
 * Makes an HTML element, as in `h("a", { href: "#/stories" }, "Close")`. The name is short for "hyperscript".
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes] True gives an empty attribute. False, null and undefined give none. A name
 *   that starts with "on", such as `onclick`, adds an event listener instead.
 * @param {...Child} children Nodes, text, numbers or arrays of them. False, null, undefined and "" are left out.
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  setAttributes(element, attributes);
  setChildren(element, children);
  return element;
}

/**
 * Makes an SVG element, in the way that `h` makes an HTML one.
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS(SVG_NAMESPACE, tag);
  setAttributes(element, attributes);
  setChildren(element, children);
  return element;
}

/**
 * Replaces what an element holds. With no children, this empties it.
 * @param {Element} element
 * @param {...Child} children
 */
export function setChildren(element, ...children) {
  element.replaceChildren(...flatten(children));
}

/**
 * @param {Element} element
 * @param {Attributes} attributes
 */
function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith(LISTENER_PREFIX)) {
      element.addEventListener(name.slice(LISTENER_PREFIX.length), value);
    } else if (value === true) {
      element.setAttribute(name, "");
    } else if (value !== false && value !== undefined && value !== null) {
      element.setAttribute(name, value);
    }
  }
}

/**
 * Lists the nodes and the text in a child, without the values that stand for nothing.
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child instanceof Node) return [child];
  if (child || child === 0) return [String(child)];
  return [];
}
