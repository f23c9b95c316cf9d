// Shows the host how things look, and shows a person what was found.

import { elementOf } from './entries.js';
import { boxed } from './reveal.js';
import { childrenOf } from './tree.js';

/** @type {Animation | undefined} */
let shownOutline;

/**
 * An animation that has ended holds the outline, since a style attribute would be a change that the page can observe.
 * @param {number} id
 * @param {string} words The match, with the words around it.
 */
export function outline(id, words) {
  const element = elementOf(id);
  if (!element) return;
  const [box, red] = [boxed(element), { outline: '2px solid red' }];
  shownOutline = box.animate([red, red], { fill: 'forwards' });
  box.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  const line = box.getBoundingClientRect().height > innerHeight && rangeOf(words, element)?.getBoundingClientRect();
  if (line) scrollBy({ top: line.top - innerHeight / 2, behavior: 'instant' });
}

/**
 * Where `words` begin, if they lie within one text node of `element`.
 * @param {string} words
 * @param {Element} element
 */
function rangeOf(words, element) {
  const pattern = new RegExp(words.replace(/[^\p{L}\p{N} ]/gu, '.').replaceAll(' ', '\\s+'), 'u');
  for (const node of childrenOf(element)) {
    const start = node instanceof Text ? node.data.search(pattern) : -1;
    if (start < 0) continue;
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, start + 1);
    return range;
  }
  return undefined;
}

export function removeOutline() {
  shownOutline?.cancel();
  shownOutline = undefined;
}

/**
 * @param {number} id
 * @param {string[]} properties
 */
export function styles(id, properties) {
  const element = elementOf(id);
  return properties.map((property) => (element ? getComputedStyle(element).getPropertyValue(property) : ''));
}

export function pixelDensity() {
  return devicePixelRatio;
}
