// Follows a press: keeps it from landing on anything but its target, and sees whether it becomes a click.

import { WORD } from './content.js';
import { tell } from './host.js';
import { elementAt, isWithin, lineage, plain } from './tree.js';

const PRESS_EVENTS = 'pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu'.split(' ');

/**
 * @typedef {object} Guard
 * @property {(hit: Element) => boolean} accepts What the press must land on.
 * @property {Element} [element] What is to be clicked.
 * @property {boolean} [hasMissed] Whether it has been found to land elsewhere, so that the page hears no more of it.
 * @property {Press} [press]
 */

/**
 * @typedef {object} Press
 * @property {Element} element
 * @property {Element} hit The part of it that the button went down on.
 * @property {DOMRect} box Where it was then.
 * @property {Event[]} downs The events of the button's going down.
 * @property {boolean} hasEffect Whether the page may have acted on those alone.
 * @property {boolean} [isReleased]
 * @property {boolean} [hasClicked]
 */

/** @type {Guard | undefined} */
let guard;
/**
 * Elements that listen for a button's going down.
 * @type {WeakSet<Element>}
 */
export const downListeners = new WeakSet();

/**
 * @param {Guard['accepts']} accepts
 * @param {Element | undefined} element
 */
export function armGuard(accepts, element) {
  guard = { accepts, element };
  guardPresses();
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
 * Notes what the handlers of the button's going down do. A field loses the focus only after they have run.
 * @param {MutationRecord[]} records
 */
export function notePressEffects(records) {
  const press = guard?.press;
  if (!press?.downs.at(-1)?.eventPhase) return;
  const isRipple = (/** @type {MutationRecord} */ { target, addedNodes, removedNodes }) =>
    target instanceof Element &&
    isWithin(target, press.element) &&
    (addedNodes.length ? [...addedNodes, ...removedNodes] : [target]).every(
      (node) => !WORD.test(node.textContent ?? ''),
    );
  press.hasEffect ||= !records.every(isRipple);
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
  if (guard.hasMissed === undefined) checkLanding(guard, event);
  if (guard.press && !guard.hasMissed) followPress(guard, guard.press, event);
  if (guard.hasMissed) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/**
 * @param {Guard} guard
 * @param {MouseEvent} event The first of the press.
 */
function checkLanding(guard, event) {
  const [hit, { element }] = [elementAt(event.clientX, event.clientY), guard];
  if (!hit || !guard.accepts(hit)) return miss(guard);
  guard.hasMissed = false;
  if (!element || event.button !== 0) return;
  const line = lineage(hit);
  const hasEffect = line.slice(0, line.indexOf(element) + 1).some(listensForDown);
  guard.press = { element, hit, box: plain(element).getBoundingClientRect(), downs: [], hasEffect };
}

/** @param {Guard} guard */
function miss(guard) {
  guard.hasMissed = true;
  tell('missed');
}

/** @param {Element} element */
function listensForDown(element) {
  return downListeners.has(element) || plain(element).matches('[onmousedown], [onpointerdown]');
}

/**
 * @param {Guard} guard
 * @param {Press} press
 * @param {MouseEvent} event
 */
function followPress(guard, press, event) {
  const isOnTarget = () => {
    const hit = elementAt(event.clientX, event.clientY);
    return event.composedPath().includes(press.element) || Boolean(hit && guard.accepts(hit));
  };
  if (event.type === 'click') press.hasClicked ||= isOnTarget();
  if (press.isReleased) return;
  if (event.type.endsWith('down')) press.downs.push(event);
  if (event.type !== 'pointerup') return;
  press.isReleased = true;
  if (!press.hit.isConnected || !isOnTarget()) judgeSlip(guard, press, event);
}

/**
 * The button comes up over something else than it went down on.
 * @param {Guard} guard
 * @param {Press} press
 * @param {MouseEvent} release
 */
function judgeSlip(guard, press, release) {
  const { element, hit, box, downs } = press;
  const hasEffect = press.hasEffect || downs.some((down) => down.defaultPrevented);
  const now = plain(element).getBoundingClientRect();
  const hasMoved = now.width > 0 && (now.x !== box.x || now.y !== box.y);
  if (hasMoved && !hasEffect) return miss(guard);
  const successor = elementAt(release.clientX, release.clientY);
  const isRedrawn = !hit.isConnected && successor && plain(successor).textContent === plain(hit).textContent;
  // A menu that opened over it, or an option that was taken and went away, needed no click.
  if (hasEffect && !hasMoved && !isRedrawn) return;
  // A click would be dispatched within this task.
  setTimeout(() => press.hasClicked || tell('unclicked'));
}
