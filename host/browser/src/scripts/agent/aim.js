// Finds the point at which a real pointer reaches an element.

import { briefAnimations, hasViewTransition, nextFrame } from './idle.js';
import { action } from './churn.js';
import { WORD } from './content.js';
import { elementOf, nearestSent } from './entries.js';
import { labelTexts } from './items.js';
import { contentBox } from './look.js';
import { armGuard } from './press.js';
import { isInert, reaches } from './reach.js';
import { align, boxOf, hasBox, slideClear } from './reveal.js';
import { pointsOnShape } from './shapes.js';
import { childrenOf, contentRects, elementAt, isText, isWithin, lineage, parentOf, plain } from './tree.js';

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{point: Point} | {covered: number} | 'gone' | 'inert' | 'outOfReach'} Aim */

/** Where in a box to try, as shares of its sides. */
const SPOTS = [0.5, 0.25, 0.75, 0.06, 0.94].flatMap((y) => [0.5, 0.25, 0.75, 0.04, 0.96].map((x) => [x, y]));
const STILLNESS_PATIENCE = 1200;
/** How far into an action a view transition is waited for. */
const TRANSITION_PATIENCE = 5000;

/**
 * @param {number} id
 * @param {ScrollLogicalPosition | null} alignment Where to scroll it first, if anywhere.
 * @param {Point | null} offset The point wanted, from its corner.
 * @returns {Promise<Aim>}
 */
export async function aim(id, alignment, offset) {
  const element = elementOf(id);
  if (!element) return 'gone';
  if (alignment) align((offset ? undefined : labelHolder(element)) ?? element, alignment);
  await stillness(element, Boolean(alignment));

  let found = findPoint(element, offset);
  if (!found.point && (await viewTransitionEnded(element))) found = findPoint(element, offset);
  if (found.cover && alignment && slideClear(element)) {
    await stillness(element, true);
    found = findPoint(element, offset);
  }
  if (!element.isConnected) return 'gone';
  return found.point ? armed(found.point, pressTest(element, offset), element) : obstacleTo(element, found.cover);
}

/**
 * What a press that is meant for `element` may land on.
 * @param {Element} element
 * @param {Point | null} offset
 */
function pressTest(element, offset) {
  return (/** @type {Element} */ hit) => (offset ? isWithin(hit, element) : reaches(hit, element));
}

/**
 * A point at which a pointer reaches the element as the page is now, or else what lies over it.
 * @param {Element} element
 * @param {Point | null} offset
 * @returns {{point?: Point, cover?: Element}}
 */
function findPoint(element, offset) {
  const [accepts, corner] = [pressTest(element, offset), boxOf(element)];
  /** @type {Element | undefined} */
  let cover;
  for (const point of offset ? [{ x: corner.x + offset.x, y: corner.y + offset.y }] : pointsOf(element)) {
    const hit = elementAt(point.x, point.y);
    if (hit && accepts(hit)) return { point };
    // An ancestor shows where the element is cut off or has a gap.
    if (hit && !isWithin(element, hit)) cover ??= hit;
    else if (hit && getComputedStyle(hit, '::after').position === 'absolute') cover ??= hit;
  }
  return { cover };
}

/** @param {Element} element */
function* pointsOf(element) {
  yield* pointsIn([...labelBoxes(element), ...ownTextBoxes(element), ...boxesOf(element)]);
  yield* pointsOnShape(element, boxOf(element));
}

/**
 * Waits out a view transition around the element, during which nothing in it can be hit. Says whether there was one.
 * @param {Element} element
 */
async function viewTransitionEnded(element) {
  const isInTransition = () => lineage(element).some(hasViewTransition);
  if (!isInTransition()) return false;
  while (isInTransition() && performance.now() - action.began < TRANSITION_PATIENCE) await nextFrame();
  return true;
}

/**
 * Carries a point in a frame's document out to this one.
 * @param {number} id The frame.
 * @param {Point} inner
 * @param {boolean} hasScrolled
 * @returns {Promise<Aim>}
 */
export async function aimThrough(id, inner, hasScrolled) {
  const frame = elementOf(id);
  if (!frame) return 'gone';
  // The browser routes a press to a frame by where it was last drawn.
  if (hasScrolled) await nextFrame();
  await stillness(frame, hasScrolled);
  await viewTransitionEnded(frame);
  const point = outOf(frame, inner);
  const hit = elementAt(point.x, point.y);
  if (hit === frame) return armed(point, () => false);
  return obstacleTo(frame, hit && !isWithin(frame, hit) ? hit : undefined);
}

/**
 * The middle of an element, whatever lies over it: during a drag, the dragged item does.
 * @param {number} id
 * @param {ScrollLogicalPosition | null} alignment Where to scroll it first, if anywhere.
 * @returns {Promise<Aim>}
 */
export async function locate(id, alignment) {
  const element = elementOf(id);
  if (!element) return 'gone';
  if (alignment) align(element, alignment);
  await stillness(element, Boolean(alignment));
  const { value: point } = pointsIn(boxesOf(element)).next();
  const root = /** @type {Document | ShadowRoot} */ (plain(element).getRootNode());
  // A box that scrolls may have cut it off.
  const isShown = point && (alignment || root.elementsFromPoint(point.x, point.y).includes(element));
  return isShown ? { point: onScreen(point) } : 'outOfReach';
}

/**
 * Like `aimThrough`, for `locate`.
 * @param {number} id
 * @param {Point} inner
 * @returns {Promise<Aim>}
 */
export async function locateThrough(id, inner) {
  const frame = elementOf(id);
  if (!frame) return 'gone';
  await nextFrame();
  const point = outOf(frame, inner);
  return elementAt(point.x, point.y) ? { point: onScreen(point) } : 'outOfReach';
}

/**
 * @param {Element} frame
 * @param {Point} inner
 */
function outOf(frame, inner) {
  const { x, y, scale } = contentBox(frame);
  return { x: x + inner.x * scale, y: y + inner.y * scale };
}

/**
 * A phone's screen may show only a part of the window, and input counts from the corner of that part.
 * @param {Point} point
 */
function onScreen({ x, y }) {
  return { x: x - (visualViewport?.offsetLeft ?? 0), y: y - (visualViewport?.offsetTop ?? 0) };
}

/**
 * @param {Point} point
 * @param {(hit: Element) => boolean} accepts
 * @param {Element} [element] What is to be clicked, if it lies in this document.
 */
function armed(point, accepts, element) {
  armGuard(accepts, element);
  return { point: onScreen(point) };
}

/**
 * Why no point reaches an element.
 * @param {Element} element
 * @param {Element | undefined} cover
 * @returns {Aim}
 */
function obstacleTo(element, cover) {
  if (isInert(element)) return 'inert';
  const id = cover && nearestSent(cover)?.id;
  return id ? { covered: id } : 'outOfReach';
}

/**
 * Resolves when the element has stopped moving, or has shown that it will not.
 * @param {Element} element
 * @param {boolean} hasScrolled
 */
async function stillness(element, hasScrolled) {
  const start = performance.now();
  const line = lineage(element);
  const isAnimated = () =>
    briefAnimations().some(({ effect }) => line.some((outer) => outer === Reflect.get(effect ?? {}, 'target')));
  const place = () => JSON.stringify(boxOf(element));
  let mayMove = hasScrolled || start - action.lastMutation < 15 || isAnimated();
  while (mayMove && performance.now() - start < STILLNESS_PATIENCE) {
    const before = place();
    await nextFrame();
    mayMove = place() !== before || isAnimated();
  }
}

/**
 * The box around an item's label. The item's own may be taller than the screen.
 * @param {Element} item
 */
function labelHolder(item) {
  const text = labelTexts(item).find((node) => contentRects(node).length);
  return text && lineage(parentOf(text)).find(hasBox);
}

/** @param {Element} item */
function labelBoxes(item) {
  return firstBoxes(labelTexts(item).flatMap((text) => [...contentRects(text)]));
}

/**
 * Where the text lies that an element has beside its children, which may each be something else to press.
 * @param {Element} element
 */
function ownTextBoxes(element) {
  const nodes = childrenOf(element);
  const words = nodes.find((node) => isText(node) && WORD.test(node.data));
  return words && nodes.some((node) => node instanceof Element) ? firstBoxes(contentRects(words)) : [];
}

/** @param {Element} element */
function boxesOf(element) {
  if (element instanceof HTMLAreaElement || element instanceof SVGGeometryElement) return [boxOf(element)];
  // Floated or positioned children can lie outside an element's own box.
  return [plain(element).getClientRects(), contentRects(element)].flatMap(firstBoxes);
}

/**
 * @param {ArrayLike<DOMRect>} boxes
 * @returns {DOMRect[]}
 */
function firstBoxes(boxes) {
  return Array.prototype.slice.call(boxes, 0, 4);
}

/**
 * Points on the parts of the boxes that are on screen, the best first.
 * @param {DOMRect[]} boxes
 */
function* pointsIn(boxes) {
  const screen = /** @type {VisualViewport} */ (visualViewport);
  for (const box of boxes) {
    const [left, top] = [Math.max(box.left, screen.offsetLeft), Math.max(box.top, screen.offsetTop)];
    const width = Math.min(box.right, screen.offsetLeft + screen.width) - left;
    const height = Math.min(box.bottom, screen.offsetTop + screen.height) - top;
    if (width < 1 || height < 1) continue;
    for (const [x, y] of SPOTS) yield { x: Math.floor(left + width * x), y: Math.floor(top + height * y) };
  }
}
