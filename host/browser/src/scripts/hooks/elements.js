// Tells the agent of closed shadow roots, press listeners, and ARIA in element internals.

import { Message, apply, dispatch, watchSetter, wrap } from './wrap.js';

const Announcement = FocusEvent;
const { stringify } = JSON;

const PRESSES = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];
/** The ARIA properties that the model reads. */
const ARIA = `Checked Current Disabled Expanded HasPopup Invalid Label Modal MultiSelectable Pressed ReadOnly Required
  Selected ValueMax ValueMin ValueNow ValueText`.split(/\s+/);

/**
 * @param {string} type
 * @param {EventTarget} relatedTarget
 */
function announce(type, relatedTarget) {
  dispatch(new Announcement(type, { relatedTarget }));
}

/**
 * @param {Element} element
 * @param {string} press The type of event that it listens for.
 */
function announceListener(element, press) {
  announce(press.endsWith('down') ? 'kashsearch:down-listener' : 'kashsearch:listener', element);
}

wrap(Element.prototype, 'attachShadow', (original, host, args) => {
  const root = apply(original, host, args);
  announce('kashsearch:shadow', root);
  return root;
});

wrap(EventTarget.prototype, 'addEventListener', (original, target, args) => {
  if (target instanceof Element && PRESSES.includes(args[0])) announceListener(target, args[0]);
  return apply(original, target, args);
});

for (const prototype of [HTMLElement.prototype, SVGElement.prototype]) {
  for (const type of PRESSES) {
    watchSetter(prototype, `on${type}`, (target, handler) => handler && announceListener(target, type));
  }
}

/** @type {WeakMap<ElementInternals, Element>} */
const internalsOwners = new WeakMap();
let watchesInternals = false;

wrap(HTMLElement.prototype, 'attachInternals', (original, element, args) => {
  const internals = apply(original, element, args);
  internalsOwners.set(internals, element);
  // Few pages use them, and every document would pay for the hooks.
  if (!watchesInternals) ['role', ...ARIA.map((state) => `aria${state}`)].forEach(watchDeclarations);
  watchesInternals = true;
  return internals;
});

/** @param {string} name A property of element internals. */
function watchDeclarations(name) {
  const attribute = name.replace('aria', 'aria-').toLowerCase();
  watchSetter(ElementInternals.prototype, name, (internals) => {
    const element = internalsOwners.get(internals);
    if (!element) return;
    // No one event carries both an element and text to another world.
    announce('kashsearch:declarer', element);
    dispatch(new Message('kashsearch:declared', { detail: stringify([attribute, internals[name]]) }));
  });
}
