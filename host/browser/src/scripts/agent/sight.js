// What a person can read in an element at this moment, through shadow roots and slots.

import { WORD } from './content.js';
import { childrenOf, contentRects, descendantsOf, isText, lineage, parentOf, plain } from './tree.js';

/** A box with a side no longer than this shows nothing that can be read. */
const SLIT = 2;

/**
 * The text that is laid out in an element, on one line.
 * @param {Element} element
 */
export function renderedText(element) {
  return textOf(element).replace(/\s+/g, ' ').trim();
}

/**
 * @param {Element} element
 * @returns {string}
 */
function textOf(element) {
  const { display, visibility } = getComputedStyle(element);
  if (display === 'none') return '';
  const pieces = childrenOf(element).map((node) => {
    if (isText(node))
      return visibility === 'visible' && (!WORD.test(node.data) || contentRects(node).length) ? node.data : '';
    return node instanceof Element ? textOf(node) : '';
  });
  const isInLine = (display === 'inline' || display === 'contents') && !(element instanceof HTMLBRElement);
  return isInLine ? pieces.join('') : ` ${pieces.join('')} `;
}

/**
 * Whether any of its text is drawn where a person sees it, or can scroll up or down to it. Its own box says nothing:
 * a stack of messages may have no height.
 * @param {Element} element
 */
export function hasTextInSight(element) {
  return [...descendantsOf(element)].some((node) => isText(node) && WORD.test(node.data) && isInSight(node));
}

/** @param {Text} text */
function isInSight(text) {
  const [box] = contentRects(text);
  if (!box || box.height <= SLIT || box.right <= 0 || box.left >= innerWidth) return false;
  const line = lineage(parentOf(text));
  const holder = line.find((outer) => getComputedStyle(outer).display !== 'contents');
  if (!holder || !plain(holder).checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  // Nothing around a fixed box cuts it off.
  const pinnedAt = line.findIndex((outer) => getComputedStyle(outer).position === 'fixed');
  if ((pinnedAt < 0 ? line : line.slice(0, pinnedAt + 1)).some(isShut)) return false;
  return (box.bottom > 0 && box.top < innerHeight) || (box.bottom + scrollY > 0 && pinnedAt < 0);
}

/**
 * Whether it cuts off all that it holds, as a collapsed box does, or one that is kept for screen readers.
 * @param {Element} element
 */
function isShut(element) {
  const { width, height } = plain(element).getBoundingClientRect();
  if (Math.min(width, height) > SLIT || element === document.body || element === document.documentElement) return false;
  const style = getComputedStyle(element);
  const clips = style.overflow !== 'visible' || style.clipPath !== 'none' || style.getPropertyValue('clip') !== 'auto';
  return clips && style.display !== 'contents';
}
