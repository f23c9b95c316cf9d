// The tree as it is rendered: shadow roots, open or closed, with their slots filled.

/** @type {WeakMap<Element, ShadowRoot>} */
export const shadowRoots = new WeakMap();

// A capture asks of every node what it is, and comparing prototypes is several times faster than `instanceof`.
const { getPrototypeOf } = Object;
const [FORM, SLOT, TEXT] = [HTMLFormElement.prototype, HTMLSlotElement.prototype, Text.prototype];

/**
 * @param {Node} node
 * @returns {node is Text}
 */
export function isText(node) {
  return getPrototypeOf(node) === TEXT;
}

/** @type {ProxyHandler<HTMLFormElement>} */
const UNSHADOWED = {
  get(form, name) {
    const value = Reflect.get(FORM, name, form);
    return typeof value === 'function' ? value.bind(form) : value;
  },
};

/**
 * `node`, safe to read from: a form's fields hide its own properties, even in an isolated world.
 * @template {Node} T
 * @param {T} node
 * @returns {T}
 */
export function plain(node) {
  return getPrototypeOf(node) === FORM ? new Proxy(/** @type {any} */ (node), UNSHADOWED) : node;
}

/** @param {Element} element */
export function shadowOf(element) {
  return shadowRoots.get(element) ?? plain(element).shadowRoot;
}

/**
 * @param {Element} element
 * @returns {Node[]}
 */
export function childrenOf(element) {
  const nodes = getPrototypeOf(element) === SLOT ? /** @type {HTMLSlotElement} */ (element).assignedNodes() : [];
  if (nodes.length) return nodes;
  for (let node = plain(shadowOf(element) ?? element).firstChild; node; node = plain(node).nextSibling)
    nodes.push(node);
  return nodes;
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  const parent = plain(node).parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = shadowOf(parent);
  if (!root) return parent;
  // Only an open root tells a node of its slot.
  const told = /** @type {Element | Text} */ (plain(node)).assignedSlot;
  return told ?? [...root.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/**
 * All that lies within an element, in order.
 * @param {Element} element
 * @param {(inner: Element) => boolean} [enters] Whether to look within an inner element.
 * @returns {Generator<Node>}
 */
export function* descendantsOf(element, enters = () => true) {
  for (const node of childrenOf(element)) {
    yield node;
    if (node instanceof Element && enters(node)) yield* descendantsOf(node, enters);
  }
}

/**
 * The boxes in which a piece of text, or all in an element, is laid out.
 * @param {Node} node
 */
export function contentRects(node) {
  const range = new Range();
  range.selectNodeContents(node);
  return range.getClientRects();
}

/**
 * `element`, then its ancestors.
 * @param {Element | null} element
 */
export function lineage(element) {
  const line = [];
  for (; element; element = parentOf(element)) line.push(element);
  return line;
}

/**
 * @param {Element | null} inner
 * @param {Element} outer
 */
export function isWithin(inner, outer) {
  return lineage(inner).includes(outer);
}

/** The innermost element that has the keyboard. */
export function focusedElement() {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement);) element = inner;
  return element;
}

/**
 * The innermost element that a pointer at this point would reach.
 * @param {number} x
 * @param {number} y
 */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  while (element) {
    const root = shadowOf(element);
    // Slotted text counts as its host's, so look past the host to what is drawn around the text.
    const inner = root?.elementsFromPoint(x, y).find((found) => plain(found).getRootNode() === root);
    if (!inner) break;
    element = inner;
  }
  return element;
}
