// Scrolls the window, or a box within it.

import { nextFrame } from './idle.js';
import { elementOf } from './entries.js';
import { bringIntoView, releasePanes } from './reveal.js';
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
  if (element) bringIntoView(element, block, 'nearest');
  // It was asked for, and so has to stay in sight.
  releasePanes(false);
  return Boolean(element);
}

/** @type {WheelEvent | undefined} */
let lastWheel;
let wasWheelLeftAlone = false;

/** @param {WheelEvent} event */
function noteWheel(event) {
  lastWheel = event;
}

/** @param {WheelEvent} event */
function stopWheel(event) {
  wasWheelLeftAlone = !event.defaultPrevented;
  event.preventDefault();
}

/** Keeps the coming turn of the wheel for the page's scripts: the browser is not to scroll anything else by it. */
export async function watchWheel() {
  [lastWheel, wasWheelLeftAlone] = [undefined, false];
  addEventListener('wheel', noteWheel, { capture: true, passive: false });
  addEventListener('wheel', stopWheel, { passive: false });
  // The browser learns of a listener when it next draws.
  await nextFrame();
}

/** Whether a script took the turn of the wheel for itself. */
export async function endWheel() {
  await nextFrame();
  removeEventListener('wheel', noteWheel, true);
  removeEventListener('wheel', stopWheel);
  return Boolean(lastWheel) && !wasWheelLeftAlone;
}
