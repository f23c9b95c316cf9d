// Catches what a person would see but a capture may come too late for: toasts and validation bubbles.

import { action } from './churn.js';
import { isField } from './content.js';
import { entryOf } from './entries.js';
import { tell } from './host.js';
import { hasTextInSight, renderedText } from './sight.js';
import { descendantsOf, focusedElement, isWithin, lineage, plain, shadowOf } from './tree.js';

const LIVE_REGION = '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], output';
const MESSAGE = [
  LIVE_REGION,
  ...['toast', 'snack', 'notif', 'flash'].flatMap((word) => [`[class*=${word} i]`, `[id*=${word} i]`]),
].join();
/** A message that only says to wait is no news once the wait is over. */
const PROGRESS = /^(?:loading|please wait)\b|(?:\.\.\.|…)$/i;
const MAX_MESSAGE = 300;
/** What holds one of these is a form or a menu, whatever it is called. */
const ENTRY = 'input, select, textarea, [role=menu], [role=listbox]';
/** What these say as they change is their state, announced for screen readers. */
const WIDGET_ROLES = 'listbox menu tree combobox button option tab slider spinbutton textbox checkbox radio switch';
const WIDGET = `button, select, ${WIDGET_ROLES.split(' ').map((role) => `[role=${role}]`)}`;
/** What holds more nodes than this is a part of the page. */
const MAX_MESSAGE_NODES = 400;
/** Of the components that one batch of mutations adds or fills, the last so many are searched for messages. */
const MAX_COMPONENTS = 20;
/** How long a message may take to come into sight, and how often it is looked at meanwhile, in ms. */
const ENTRANCE_LIMIT = 1000;
const ENTRANCE_PACE = 30;

/**
 * What each element last said, and in which action.
 * @type {WeakMap<Element, {text: string, began: number}>}
 */
const lastTold = new WeakMap();
/**
 * Messages that may be fading or sliding in, each with the time until which that is watched for.
 * @type {Map<HTMLElement, number>}
 */
const entering = new Map();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let nextLook;
/** @type {Map<Element, string>} */
const rejected = new Map();

/**
 * Tells the host of the messages in or around some elements. The host reports those that are gone by its next reply.
 * @param {Map<Element, boolean>} changed Each element, and whether its text is new and not just its attributes.
 */
export function noteToasts(changed) {
  for (const [element, isContent] of changed) {
    if (element instanceof HTMLElement && isMessage(element, isContent)) {
      entering.set(element, performance.now() + ENTRANCE_LIMIT);
    }
  }
  if (entering.size) lookAtMessages();
  const roots = [...changed].flatMap(([element, isContent]) => (isContent && shadowOf(element)) || []);
  // A component draws itself a moment after it is added, and nothing watches its shadow root yet.
  if (roots.length) setTimeout(noteMessagesIn, 0, roots.slice(-MAX_COMPONENTS));
}

/** @param {ShadowRoot[]} roots */
function noteMessagesIn(roots) {
  const regions = roots.flatMap((root) => [...root.querySelectorAll(LIVE_REGION)]);
  noteToasts(new Map(regions.map((region) => [region, false])));
}

/**
 * @param {HTMLElement} element
 * @param {boolean} isContent
 */
function isMessage(element, isContent) {
  const own = plain(element);
  if (!own.isConnected || !(isContent || own.matches(MESSAGE))) return false;
  const line = lineage(element);
  const liesIn = (/** @type {string} */ selector) => line.some((outer) => plain(outer).matches(selector));
  const floats = () => own.parentNode === document.body && getComputedStyle(element).position === 'fixed';
  return (liesIn(MESSAGE) || floats()) && !liesIn(WIDGET) && holdsOnlyMessage(element);
}

/** @param {Element} element */
function holdsOnlyMessage(element) {
  let count = 0;
  for (const node of descendantsOf(element)) {
    if (++count > MAX_MESSAGE_NODES || (node instanceof Element && plain(node).matches(ENTRY))) return false;
  }
  return plain(element).textContent.length <= MAX_MESSAGE * 4;
}

function lookAtMessages() {
  /** @type {HTMLElement[]} */
  const seen = [];
  for (const [element, until] of entering) {
    const text = isForScreenReaders(element) ? '' : renderedText(element);
    const isSeen = Boolean(text) && hasTextInSight(element);
    if (!text || isSeen || performance.now() > until) entering.delete(element);
    if (!isSeen) lastTold.delete(element);
    else if (isWorthTelling(text) && !seen.some((outer) => isWithin(element, outer))) {
      seen.push(element);
      tellOnce(element, text);
    }
  }
  clearTimeout(nextLook);
  if (entering.size) nextLook = setTimeout(lookAtMessages, ENTRANCE_PACE);
}

/** @param {string} text */
function isWorthTelling(text) {
  return /\p{L}/u.test(text) && text.length <= MAX_MESSAGE && !PROGRESS.test(text);
}

/**
 * Once in an action, that is: a page may show the same words in the same element for the next.
 * @param {Element} element
 * @param {string} text
 */
function tellOnce(element, text) {
  const last = lastTold.get(element);
  if (last?.text !== text || last.began !== action.began) tell({ toast: { element: entryOf(element).id, text } });
  lastTold.set(element, { text, began: action.began });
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
