// Finds the point at which a real pointer reaches an element, and keeps a press from landing anywhere else.

import { briefAnimations, nextFrame } from './calm.js';
import { action } from './churn.js';
import { isField } from './content.js';
import { elementOf, nearestSent } from './entries.js';
import { tell } from './host.js';
import { contentBox } from './look.js';
import { elementAt, isWithin, lineage, plain } from './tree.js';

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{point: Point} | {covered: number} | 'gone' | 'outOfReach'} Aim */

const ROLES = 'button link checkbox radio switch tab menuitem option textbox combobox'.split(' ');
const CONTROL = `a[href], button, input, select, textarea, summary, ${ROLES.map((role) => `[role=${role}]`)}`;
/** Where in a box to try, as shares of its sides. */
const SPOTS = [0.5, 0.25, 0.75, 0.06, 0.94].flatMap((y) => [0.5, 0.25, 0.75, 0.04, 0.96].map((x) => [x, y]));
const STILLNESS_PATIENCE = 1200;
const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'dblclick',
  'auxclick',
  'contextmenu',
];

/**
 * What the coming press must land on, and whether it has been found to land elsewhere.
 * @type {{accepts: (hit: Element) => boolean, hasMissed?: boolean} | undefined}
 */
let guard;

/**
 * @param {number} id
 * @param {ScrollLogicalPosition | null} alignment Where to scroll it first, if anywhere.
 * @param {Point | null} offset The point wanted, from its corner.
 * @returns {Promise<Aim>}
 */
export async function aim(id, alignment, offset) {
  const element = elementOf(id);
  if (!element) return 'gone';
  if (alignment) align(element, alignment);
  await stillness(element, Boolean(alignment));
  if (!element.isConnected) return 'gone';

  const accepts = (/** @type {Element} */ hit) => (offset ? isWithin(hit, element) : reaches(hit, element));
  const corner = plain(element).getBoundingClientRect();
  /** @type {Element | undefined} */
  let cover;
  for (const point of offset ? [{ x: corner.x + offset.x, y: corner.y + offset.y }] : pointsOn(element)) {
    const hit = elementAt(point.x, point.y);
    if (hit && accepts(hit)) return armed(accepts, point);
    // An ancestor shows where the element is cut off or has a gap.
    if (hit && !isWithin(element, hit)) cover ??= hit;
    else if (hit && getComputedStyle(hit, '::after').position === 'absolute') cover ??= hit;
  }
  return coveredBy(cover);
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
  const point = outOf(frame, inner);
  const hit = elementAt(point.x, point.y);
  if (hit === frame) return armed(() => false, point);
  return coveredBy(hit && !isWithin(frame, hit) ? hit : undefined);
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
  const { value: point } = pointsOn(element).next();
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
 * @param {Element} element
 * @param {ScrollLogicalPosition} block
 */
function align(element, block) {
  // Centring sideways would also shift boxes that no person can scroll, so it waits for the last alignment tried.
  boxed(element).scrollIntoView({ block, inline: block === 'start' ? 'center' : 'nearest', behavior: 'instant' });
}

/**
 * @param {(hit: Element) => boolean} accepts
 * @param {Point} point
 */
function armed(accepts, point) {
  guard = { accepts };
  guardPresses();
  return { point: onScreen(point) };
}

/**
 * @param {Element | undefined} cover
 * @returns {Aim}
 */
function coveredBy(cover) {
  const id = cover && nearestSent(cover)?.id;
  return id ? { covered: id } : 'outOfReach';
}

/** Lets presses through again. */
export function dropGuard() {
  guard = undefined;
}

/** Listens ahead of the page. Adding the same listener again changes nothing, and `document.open` drops it. */
export function guardPresses() {
  for (const type of PRESS_EVENTS) addEventListener(type, checkPress, true);
  addEventListener('contextmenu', keepMenuShut);
}

/**
 * The browser's own menu is drawn outside the page, and would swallow the next input.
 * @param {Event} event
 */
function keepMenuShut(event) {
  if (guard) event.preventDefault();
}

/** @param {Event} event */
function checkPress(event) {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
  if (guard.hasMissed === undefined) {
    const hit = elementAt(event.clientX, event.clientY);
    guard.hasMissed = !hit || !guard.accepts(hit);
    if (guard.hasMissed) tell('missed');
  }
  if (guard.hasMissed) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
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
  const place = () => JSON.stringify(plain(element).getBoundingClientRect());
  let mayMove = hasScrolled || start - action.lastMutation < 15 || isAnimated();
  while (mayMove && performance.now() - start < STILLNESS_PATIENCE) {
    const before = place();
    await nextFrame();
    mayMove = place() !== before || isAnimated();
  }
}

/**
 * The element, or the first thing in it that has a box.
 * @param {Element} element
 */
export function boxed(element) {
  const hasBox = (/** @type {Element} */ candidate) => plain(candidate).getClientRects().length > 0;
  return plain(hasBox(element) ? element : ([...plain(element).querySelectorAll('*')].find(hasBox) ?? element));
}

/**
 * Points on the part of the element that is on screen, the best first.
 * @param {Element} element
 */
function* pointsOn(element) {
  const screen = /** @type {VisualViewport} */ (visualViewport);
  const contents = new Range();
  contents.selectNodeContents(element);
  // Floated or positioned children can lie outside an element's own box.
  for (const source of [plain(element), contents]) {
    for (const box of [...source.getClientRects()].slice(0, 4)) {
      const [left, top] = [Math.max(box.left, screen.offsetLeft), Math.max(box.top, screen.offsetTop)];
      const width = Math.min(box.right, screen.offsetLeft + screen.width) - left;
      const height = Math.min(box.bottom, screen.offsetTop + screen.height) - top;
      if (width < 1 || height < 1) continue;
      for (const [x, y] of SPOTS) yield { x: Math.floor(left + width * x), y: Math.floor(top + height * y) };
    }
  }
}

/**
 * Whether a press on `hit` is a press on `element`, and on no other control.
 * @param {Element} hit
 * @param {Element} element
 */
function reaches(hit, element) {
  const line = lineage(hit);
  const isControl = (/** @type {Element} */ candidate) => plain(candidate).matches(CONTROL);
  const isOwnPart = (/** @type {Element} */ inner) =>
    (element instanceof HTMLLabelElement && inner === element.control) || isSoleControl(inner, element);
  const depth = line.indexOf(element);
  if (depth >= 0) return line.slice(0, depth).every((inner) => !isControl(inner) || isOwnPart(inner));

  const owner = line.find((outer) => isControl(outer) || outer instanceof HTMLLabelElement);
  if (owner instanceof HTMLLabelElement) return owner.control === element;
  if (element instanceof HTMLLabelElement && owner) return owner === element.control;
  // Text, or the input of a drop-down, that lets presses through to the control around it.
  if (isWithin(element, hit)) {
    const isPassedOver = getComputedStyle(element).pointerEvents === 'none';
    return isPassedOver && (!isControl(element) || (isField(element) && isDecorationOf(element, line)));
  }
  return isField(element) && (!owner || isWithin(element, owner)) && isDecorationOf(element, line);
}

/**
 * Whether `inner` is all there is to `outer`, as the link in a tab or the input in a combo box is.
 * @param {Element} inner
 * @param {Element} outer
 */
function isSoleControl(inner, outer) {
  const isWrapper = plain(inner).textContent.trim() === plain(outer).textContent.trim();
  const isEntry =
    isField(inner) && plain(outer).matches('[role=combobox], [role=checkbox], [role=radio], [role=switch]');
  return (isWrapper || isEntry) && plain(outer).querySelectorAll(CONTROL).length <= 1;
}

/**
 * Whether what was hit is drawn over a field by the widget around it: a placeholder, a tick or the chosen value.
 * @param {Element} field
 * @param {Element[]} line What was hit, and its ancestors.
 */
function isDecorationOf(field, line) {
  const widget = lineage(field)
    .slice(1, 4)
    .find((outer) => line.includes(outer));
  const isSnug = widget && plain(widget).clientHeight <= field.clientHeight * 2 + 40;
  const isOther = (/** @type {Element} */ other) => other !== field && other.checkVisibility();
  return Boolean(isSnug && ![...plain(widget).querySelectorAll('input, select, textarea')].some(isOther));
}
