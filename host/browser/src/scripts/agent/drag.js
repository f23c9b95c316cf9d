// Sees what a page makes of a drag: whether it hands it to the browser, and whether it would take the drop.

import { briefAnimations, nextFrame } from './idle.js';
import { isField } from './content.js';
import { elementAt } from './tree.js';

const SLIDING_PATIENCE = 600;

/**
 * The latest event of each type. What the page made of one can be read once it has been dispatched.
 * @type {Map<string, DragEvent>}
 */
const dragEvents = new Map();

/** @param {DragEvent} event */
function noteDrag(event) {
  if (event.isTrusted) dragEvents.set(event.type, event);
}

export function watchDrag() {
  // A press on selected text would drag that text.
  getSelection()?.removeAllRanges();
  dragEvents.clear();
  addEventListener('dragstart', noteDrag, true);
  addEventListener('dragover', noteDrag, true);
}

export async function hasHandedDragOver() {
  await nextFrame();
  return dragEvents.get('dragstart')?.defaultPrevented === false;
}

export function takesDrop() {
  const over = dragEvents.get('dragover');
  if (!over) return false;
  const hit = elementAt(over.clientX, over.clientY);
  return over.defaultPrevented || isField(hit) || (hit instanceof HTMLElement && hit.isContentEditable);
}

/** Resolves when the items that make room for a dragged one have come to rest. */
export async function awaitSliding() {
  const start = performance.now();
  do await nextFrame();
  while (briefAnimations().length && performance.now() - start < SLIDING_PATIENCE);
}
