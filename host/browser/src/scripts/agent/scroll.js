// Scrolls the window, or a box within it.

import { boxed } from './aim.js';
import { elementOf } from './entries.js';
import { plain } from './tree.js';

/** What stays on screen of the last screenful, so that no line is lost at the edge or under a bar. */
const OVERLAP = 0.1;

/**
 * @param {number | null} id The box; none for the window.
 * @param {{direction: 'up' | 'down' | 'left' | 'right', distance: 'end' | {screens?: number, pixels?: number}}} motion
 * @returns {'moved' | 'atEnd' | 'fixed'}
 */
export function scroll(id, { direction, distance }) {
  const element = id === null ? document.scrollingElement : elementOf(id);
  if (!element) return 'fixed';
  const box = plain(element);
  const isVertical = direction === 'up' || direction === 'down';
  const [shown, all] = isVertical ? [box.clientHeight, box.scrollHeight] : [box.clientWidth, box.scrollWidth];
  if (all <= shown + 1) return 'fixed';

  const length = distance === 'end' ? all : (distance.pixels ?? (distance.screens ?? 1) * shown * (1 - OVERLAP));
  const before = box.scrollTop + box.scrollLeft;
  const signed = direction === 'up' || direction === 'left' ? -length : length;
  box.scrollBy({ [isVertical ? 'top' : 'left']: signed, behavior: 'instant' });
  return box.scrollTop + box.scrollLeft === before ? 'atEnd' : 'moved';
}

/**
 * @param {number} id
 * @param {ScrollLogicalPosition} block
 */
export function scrollTo(id, block) {
  const element = elementOf(id);
  if (element) boxed(element).scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
  return Boolean(element);
}
