// Catches what a person would see but a capture may come too late for: toasts and validation bubbles.

import { action } from './churn.js';
import { isField } from './content.js';
import { tell } from './host.js';
import { focusedElement, plain } from './tree.js';

const MESSAGE = [
  '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], output',
  ...['toast', 'snack', 'notif', 'flash'].flatMap((word) => [`[class*=${word} i]`, `[id*=${word} i]`]),
].join();
/** A message that only says to wait is no news once the wait is over. */
const PROGRESS = /^(?:loading|please wait)\b|(?:\.\.\.|…)$/i;
const MAX_MESSAGE = 300;

/** @type {WeakMap<Element, string>} */
const lastTold = new WeakMap();
/** @type {Map<Element, string>} */
const rejected = new Map();

/**
 * Tells the host of a message in or around `element`. The host reports it if it is gone by the next capture.
 * @param {Element} element
 * @param {boolean} isContent Whether its text is new, and not just its attributes.
 */
export function noteGlimpse(element, isContent) {
  const own = plain(element);
  if (!own.isConnected || !(element instanceof HTMLElement)) return;
  const floats = () => isContent && own.parentNode === document.body && getComputedStyle(element).position === 'fixed';
  if (!(isContent ? own.closest(MESSAGE) : own.matches(MESSAGE)) && !floats()) return;
  if (
    own.textContent.length > MAX_MESSAGE * 4 ||
    own.querySelector('input, select, textarea, [role=menu], [role=listbox]')
  )
    return;
  const { width, height } = own.getBoundingClientRect();
  const isShown =
    width > 2 && height > 2 && own.checkVisibility({ visibilityProperty: true }) && !isForScreenReaders(element);
  const text = isShown ? plain(element).innerText.replace(/\s+/g, ' ').trim() : '';
  if (text === lastTold.get(element)) return;
  lastTold.set(element, text);
  if (/\p{L}/u.test(text) && text.length <= MAX_MESSAGE && !PROGRESS.test(text)) tell({ glimpse: text });
}

/** @param {Element} element */
function isForScreenReaders(element) {
  const region = element.closest('[aria-live], [role=status], [role=alert], [role=log]');
  return Boolean(region) && region?.clientWidth === 1;
}

/** @param {Event} event */
export function noteInvalid({ target }) {
  // Scripts also check validity on every keystroke, which shows nothing.
  const isSubmission = action.input === 'click' || action.input === 'keydown';
  if (isSubmission && isField(target)) rejected.set(target, target.validationMessage);
}

/** The fields that kept a form from being sent, each with the browser's reason. The browser focuses the first. */
export function takeRejected() {
  const focused = focusedElement();
  const fields = focused && rejected.has(focused) ? [...rejected] : [];
  rejected.clear();
  return fields;
}
