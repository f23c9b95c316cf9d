// Scrolls an element to where a pointer can reach it.

import { areaBox, imageOf, withStroke } from './shapes.js';
import { elementAt, isWithin, lineage, plain } from './tree.js';

/** How many places across a box are tried for an element that a pinned column covers. */
const PLACES_ACROSS = 24;

/** @param {Element} element */
export function hasBox(element) {
  return plain(element).getClientRects().length > 0;
}

/**
 * The element, or the first thing in it that has a box. An area is drawn by its image.
 * @param {Element} element
 */
export function boxed(element) {
  if (element instanceof HTMLAreaElement) return imageOf(element) ?? element;
  return plain(hasBox(element) ? element : ([...plain(element).querySelectorAll('*')].find(hasBox) ?? element));
}

/**
 * Where an element is on screen.
 * @param {Element} element
 */
export function boxOf(element) {
  const box = element instanceof HTMLAreaElement ? areaBox(element) : undefined;
  return box ?? withStroke(element, plain(element).getBoundingClientRect());
}

/**
 * @param {Element} element
 * @param {ScrollLogicalPosition} block
 */
export function align(element, block) {
  // Centring sideways would also shift boxes that no person can scroll, so it waits for the last alignment tried.
  boxed(element).scrollIntoView({ block, inline: block === 'start' ? 'center' : 'nearest', behavior: 'instant' });
  if (!(element instanceof HTMLAreaElement) || block !== 'center') return;
  // The image may be larger than the screen.
  for (const scroller of scrollersOf(element)) {
    const [inner, outer] = [middleOf(boxOf(element)), middleOf(windowOf(scroller))];
    scroller.scrollBy({ left: inner.x - outer.x, top: inner.y - outer.y, behavior: 'instant' });
  }
}

/**
 * Scrolls sideways until an element is clear of the columns that are pinned over it, and says whether it now is.
 * If no place will do, all is left as it was.
 * @param {Element} element
 */
export function slideClear(element) {
  const scroller = scrollersOf(element).find(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth + 1);
  if (!scroller) return false;
  const [{ scrollLeft }, { x, width }] = [scroller, windowOf(scroller)];
  for (let place = 0.5; place < PLACES_ACROSS; place++) {
    const wanted = x + (width * place) / PLACES_ACROSS;
    scroller.scrollBy({ left: middleOf(boxOf(element)).x - wanted, behavior: 'instant' });
    const middle = middleOf(boxOf(element));
    if (isWithin(elementAt(middle.x, middle.y), element)) return true;
  }
  scroller.scrollTo({ left: scrollLeft, behavior: 'instant' });
  return false;
}

/**
 * The boxes around an element that a person can scroll, from the innermost to the window.
 * @param {Element} element
 */
function scrollersOf(element) {
  const boxes = lineage(element instanceof HTMLAreaElement ? boxed(element) : element).slice(1);
  const scrolls = (/** @type {Element} */ box) =>
    box === document.scrollingElement || /auto|scroll/.test(getComputedStyle(box).overflow);
  return boxes.filter(scrolls).map(plain);
}

/** @param {Element} scroller */
function windowOf(scroller) {
  return scroller === document.scrollingElement
    ? new DOMRect(0, 0, innerWidth, innerHeight)
    : scroller.getBoundingClientRect();
}

/** @param {DOMRect} box */
function middleOf({ x, y, width, height }) {
  return { x: x + width / 2, y: y + height / 2 };
}
