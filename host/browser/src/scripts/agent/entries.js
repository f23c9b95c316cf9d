// The agent's memory of what the host was last sent, and the ids by which the two name elements.

import { lineage, plain } from './tree.js';

/**
 * @typedef {object} Entry
 * @property {number} id
 * @property {Element} element
 * @property {string} tag
 * @property {Entry | null} parent
 * @property {Entry[]} children
 * @property {number} flags Those of its box and state.
 * @property {number} textFlags Those of its own text.
 * @property {boolean} isDrawn Whether neither its style nor an ancestor's hides it.
 * @property {number[]} rect From its parent's corner.
 * @property {string} content The rest of its wire form; empty if the host does not have it.
 */

/** @type {WeakMap<Element, Entry>} */
const entries = new WeakMap();
/**
 * The entries that the host has.
 * @type {Map<number, Entry>}
 */
export const sent = new Map();
let lastId = 0;

/** @param {Element} element */
export function entryOf(element) {
  let entry = entries.get(element);
  if (!entry) {
    const tag = plain(element).localName;
    entry = {
      id: ++lastId,
      element,
      tag,
      parent: null,
      children: [],
      flags: 0,
      textFlags: 0,
      isDrawn: false,
      rect: [],
      content: '',
    };
    entries.set(element, entry);
  }
  return entry;
}

/**
 * The entry of `element`, or else of its nearest ancestor that the host has.
 * @param {Element | null} element
 */
export function nearestSent(element) {
  const isSent = (/** @type {Element} */ candidate) => entries.get(candidate)?.content;
  const known = element && isSent(element) ? element : lineage(element).find(isSent);
  return known && entries.get(known);
}

/**
 * The element with this id, if it is still in the document.
 * @param {number} id
 */
export function elementOf(id) {
  const element = sent.get(id)?.element;
  return element?.isConnected ? element : undefined;
}
