// Watches the document, so that a capture can go straight to what changed.

import { noteInput, noteMutations } from './churn.js';
import { noteToasts, noteInvalid } from './toasts.js';
import { tell } from './host.js';
import { declare } from './internals.js';
import { listeners } from './look.js';
import { passwords } from './passwords.js';
import { downListeners, notePressEffects } from './press.js';
import { parentOf, plain, shadowRoots } from './tree.js';

/** Past this many changed elements, remembering them costs more than walking the page. */
const MAX_TRACKED = 5000;
/** A batch of mutations is searched for messages up to this many elements. */
const MAX_SEARCHED = 50;

export const changes = {
  /** Whether anything at all has happened since the last capture. */
  any: true,
  /** Whether something happened that may affect every element. */
  everywhere: true,
  /**
   * Elements whose children or text changed.
   * @type {Set<Element>}
   */
  touched: new Set(),
  /**
   * Elements that may look different all through.
   * @type {Set<Element>}
   */
  restyled: new Set(),
  /** Whether elements came or went, which a selector anywhere may depend on. */
  reshaped: false,
};

/** @type {WeakSet<Node>} */
const watchedRoots = new WeakSet();
/**
 * The sheets that each watched root had adopted when it was last checked.
 * @type {WeakMap<Document | ShadowRoot, CSSStyleSheet[]>}
 */
const adoptedSheets = new WeakMap();
const observer = new MutationObserver(noteRecords);

function stir() {
  if (!changes.any) tell('changed');
  changes.any = true;
}

function stirEverything() {
  stir();
  changes.everywhere = true;
}

/**
 * @param {Set<Element>} set
 * @param {EventTarget | null} node
 */
export function mark(set, node) {
  stir();
  const element = node instanceof ShadowRoot ? node.host : node instanceof CharacterData ? parentOf(node) : node;
  if (set.size >= MAX_TRACKED) changes.everywhere = true;
  else if (element instanceof Element && !changes.everywhere) set.add(element);
  return element instanceof Element ? element : undefined;
}

/** @param {EventTarget | null} node */
function isStyleSheet(node) {
  return node instanceof HTMLStyleElement || (node instanceof HTMLLinkElement && node.relList.contains('stylesheet'));
}

/** @param {MutationRecord[]} records */
function noteRecords(records) {
  /** @type {Map<Element, boolean>} */
  const mutated = new Map();
  /** @type {Map<Element, boolean>} */
  const searched = new Map();
  for (const { type, target, addedNodes, removedNodes, attributeName, oldValue } of records) {
    const isContent = type !== 'attributes';
    if (attributeName && plain(/** @type {Element} */ (target)).getAttribute(attributeName) === oldValue) continue;
    const element = mark(isContent ? changes.touched : changes.restyled, target);
    const moved = [...addedNodes, ...removedNodes];
    if (!element || isStyleSheet(element) || moved.some(isStyleSheet)) stirEverything();
    changes.reshaped ||= moved.some((node) => node instanceof Element);
    if (!element) continue;
    if (attributeName === 'type' && oldValue?.toLowerCase() === 'password') passwords.add(element);
    mutated.set(element, isContent || Boolean(mutated.get(element)));
    if (mutated.size > MAX_SEARCHED) continue;
    searched.set(element, isContent || Boolean(searched.get(element)));
    for (const node of addedNodes) if (node instanceof Element) searched.set(node, true);
  }
  noteToasts(searched);
  notePressEffects(records);
  noteMutations(mutated);
}

/** Takes in the mutations that have not been delivered yet. */
export function catchUp() {
  noteRecords(observer.takeRecords());
}

/**
 * Takes in what scripts have done to style sheets, which causes no mutation.
 * @param {Iterable<ShadowRoot>} roots
 */
export function checkSheets(roots) {
  if (!performance.dispatchEvent(new Event('kashsearch:sheets', { cancelable: true }))) stirEverything();
  for (const root of [document, ...roots]) {
    const [before = [], now] = [adoptedSheets.get(root), root.adoptedStyleSheets];
    if (now.length === before.length && before.every((sheet, index) => sheet === now[index])) continue;
    adoptedSheets.set(root, [...now]);
    if (root === document) stirEverything();
    else mark(changes.restyled, root);
  }
}

/** Starts afresh after a capture. */
export function forgetChanges() {
  changes.any = changes.everywhere = changes.reshaped = false;
  changes.touched.clear();
  changes.restyled.clear();
}

/** @type {[string[], (event: Event) => void][]} */
const EVENTS = [
  [['scroll', 'slotchange', 'input'], ({ target }) => mark(changes.touched, target)],
  [['toggle', 'transitionend', 'animationend'], ({ target }) => mark(changes.restyled, target)],
  [['load', 'error'], ({ target }) => (isStyleSheet(target) ? stirEverything() : mark(changes.touched, target))],
  [['pointerover', 'focusin', 'focusout'], stir],
  [['click', 'keydown', 'beforeinput'], noteInput],
  [['invalid'], noteInvalid],
];

/**
 * Watches a document or a shadow root. Neither mutations nor most of these events leave a shadow root.
 * @param {Document | ShadowRoot} root
 */
export function watch(root) {
  // `document.open` drops the document's listeners, and adding one again changes nothing.
  if (root !== document && watchedRoots.has(root)) return;
  for (const [types, listener] of EVENTS) {
    for (const type of types) root.addEventListener(type, listener, { capture: true, passive: true });
  }
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  adoptedSheets.set(root, [...root.adoptedStyleSheets]);
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
}

performance.addEventListener('kashsearch:shadow', (event) => {
  const root = /** @type {FocusEvent} */ (event).relatedTarget;
  if (!(root instanceof ShadowRoot)) return;
  shadowRoots.set(root.host, root);
  if (root.host.isConnected) mark(changes.restyled, root.host);
});

performance.addEventListener('kashsearch:declarer', (event) => {
  const element = /** @type {FocusEvent} */ (event).relatedTarget;
  if (!(element instanceof Element)) return;
  const note = (/** @type {Event} */ declaration) => {
    const [name, value] = JSON.parse(/** @type {CustomEvent<string>} */ (declaration).detail);
    if (declare(element, `${name}`, value === null ? null : `${value}`) && element.isConnected)
      mark(changes.restyled, element);
  };
  performance.addEventListener('kashsearch:declared', note, { once: true });
});

/** @param {Event} event */
function noteListener(event) {
  const element = /** @type {FocusEvent} */ (event).relatedTarget;
  if (!(element instanceof Element)) return;
  if (event.type === 'kashsearch:down-listener') downListeners.add(element);
  if (listeners.has(element)) return;
  listeners.add(element);
  if (element.isConnected) mark(changes.touched, element);
}

for (const type of ['kashsearch:listener', 'kashsearch:down-listener'])
  performance.addEventListener(type, noteListener);
for (const type of ['resize', 'hashchange']) addEventListener(type, stirEverything);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', stirEverything);
// Watching the parser at work would only slow it down.
addEventListener('DOMContentLoaded', () => watch(document));
