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
  // Centring sideways moves more of the page, so it waits for the last alignment tried.
  bringIntoView(element, block, block === 'start' ? 'center' : 'nearest');
  if (!(element instanceof HTMLAreaElement) || block !== 'center') return;
  // The image may be larger than the screen.
  for (const scroller of scrollersOf(element)) {
    const [inner, outer] = [middleOf(boxOf(element)), middleOf(windowOf(scroller))];
    scroller.scrollBy({ left: inner.x - outer.x, top: inner.y - outer.y, behavior: 'instant' });
  }
}

/**
 * Panes with no scroll bar that had to be shifted to reach an element, with where they were.
 * @type {Map<Element, ScrollToOptions>}
 */
const shiftedPanes = new Map();

/**
 * Scrolls to an element. A pane that a person cannot scroll is shifted only if it cuts the element off.
 * @param {Element} element
 * @param {ScrollLogicalPosition} block
 * @param {ScrollLogicalPosition} inline
 */
export function bringIntoView(element, block, inline) {
  const target = boxed(element);
  const isFixed = (/** @type {Element} */ outer) =>
    outer !== document.scrollingElement && getComputedStyle(outer).overflow === 'hidden';
  const panes = lineage(element).slice(1).filter(isFixed).map(plain);
  /** @type {ScrollToOptions[]} */
  const places = panes.map(({ scrollLeft, scrollTop }) => ({ left: scrollLeft, top: scrollTop, behavior: 'instant' }));
  target.scrollIntoView({ block, inline, behavior: 'instant' });
  for (const [index, pane] of panes.entries()) {
    const { scrollLeft: left, scrollTop: top } = pane;
    if (left === places[index].left && top === places[index].top) continue;
    pane.scrollTo(places[index]);
    const [{ x, y }, window] = [middleOf(target.getBoundingClientRect()), pane.getBoundingClientRect()];
    if (x >= window.left && x <= window.right && y >= window.top && y <= window.bottom) continue;
    pane.scrollTo({ left, top, behavior: 'instant' });
    if (!shiftedPanes.has(pane)) shiftedPanes.set(pane, places[index]);
  }
}

/**
 * Ends the shifting of panes that a person cannot scroll.
 * @param {boolean} putsBack Whether they return to where they were.
 */
export function releasePanes(putsBack) {
  if (putsBack) for (const [pane, place] of shiftedPanes) pane.scrollTo(place);
  shiftedPanes.clear();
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
