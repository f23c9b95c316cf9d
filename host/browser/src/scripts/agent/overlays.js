// Finds a backdrop that blocks the page, whether or not its markup says that it is a dialog.

import { lineage, plain } from './tree.js';

/** Where a dialog, a drawer or a banner may float, as shares of the viewport. */
const SAMPLES = [0.5, 0.08, 0.92].flatMap((x) => [0.5, 0.2, 0.9].map((y) => [x, y]));
const MAX_PROBED_CONTROLS = 200;

/** @param {Element} element */
function floats(element) {
  return /fixed|absolute/.test(getComputedStyle(element).position);
}

/** @param {Element} element */
function fillsScreen(element) {
  const { left, top, right, bottom } = plain(element).getBoundingClientRect();
  const width = Math.min(right, innerWidth) - Math.max(left, 0);
  return width * (Math.min(bottom, innerHeight) - Math.max(top, 0)) > innerWidth * innerHeight * 0.94;
}

/**
 * The backdrop, and whatever floats above it.
 * @returns {Element[]}
 */
export function findOverlays() {
  const stackAt = (/** @type {number[]} */ [x, y]) => document.elementsFromPoint(x * innerWidth, y * innerHeight);
  const isBackdrop = (/** @type {Element} */ element) =>
    element !== document.body && fillsScreen(element) && floats(element);
  const backdrop = stackAt(SAMPLES[0]).find(isBackdrop);
  if (!backdrop) return [];

  const overlays = new Set([backdrop]);
  const around = lineage(backdrop);
  for (const [topmost] of SAMPLES.map(stackAt)) {
    const line = lineage(topmost);
    if (line.includes(backdrop) || around.includes(topmost)) continue;
    const branch = line.filter((element) => !around.includes(element));
    const wrapper = line[branch.length];
    const isInLayer = lineage(wrapper).some(
      (outer) => outer !== document.body && getComputedStyle(outer).position === 'fixed',
    );
    const layer = isInLayer ? branch.at(-1) : branch.findLast(floats);
    // Ordinary content lies over it, so it is a background.
    if (!layer) return [];
    overlays.add(layer);
  }
  return hidesAControl([...overlays]) ? [...overlays] : [];
}

/** @param {Element[]} overlays */
function hidesAControl(overlays) {
  const isInOverlay = (/** @type {Element | null} */ element) =>
    overlays.some((overlay) => plain(overlay).contains(element));
  let probes = 0;
  for (const control of document.querySelectorAll('a[href], button, input, select, textarea')) {
    if (isInOverlay(control)) continue;
    const box = control.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    if (box.width <= 1 || x < 0 || y < 0 || x >= innerWidth || y >= innerHeight) continue;
    if (isInOverlay(document.elementFromPoint(x, y))) return true;
    if (++probes >= MAX_PROBED_CONTROLS) break;
  }
  return false;
}
