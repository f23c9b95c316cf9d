// The only script that runs in the page's own world. It sees what no other world can: closed shadow roots, listeners,
// element internals, the reading of responses, and timers. It tells the agent through events on `performance`, which
// both worlds share and `document.open` spares.

const channel = performance;
const dispatch = channel.dispatchEvent.bind(channel);
const now = channel.now.bind(channel);
const Announcement = FocusEvent;
const Message = CustomEvent;
const { apply } = Reflect;
const { parse, stringify } = JSON;
const sourceOf = Function.prototype.toString;
const soon = queueMicrotask.bind(globalThis);

const PRESSES = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];
/** The ARIA properties that the model reads. */
const ARIA = `Checked Current Disabled Expanded HasPopup Invalid Label Modal MultiSelectable Pressed ReadOnly Required
  Selected ValueMax ValueMin ValueNow ValueText`.split(/\s+/);
/** What a wait for one frame costs of a chain's budget, so that an animation loop is soon over it. */
const FRAME_COST = 250;
/** An interval this short is awaited once, as it may be waiting for something itself. */
const SHORT_INTERVAL = 250;
/** A timer that is set again this often with no input between is polling. */
const POLLING_ROUNDS = 2;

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

/**
 * Replaces a built-in function with one that still looks native.
 * @param {object} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} call
 */
function wrap(owner, name, call) {
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply: call }));
}

/**
 * Has `notice` called after a built-in property is set.
 * @param {object} prototype
 * @param {string} name
 * @param {(self: any, value: unknown) => void} notice
 */
function watchSetter(prototype, name, notice) {
  const property = Object.getOwnPropertyDescriptor(prototype, name);
  if (!property?.set) return;
  wrap(property, 'set', (original, self, args) => {
    apply(original, self, args);
    notice(self, args[0]);
  });
  Object.defineProperty(prototype, name, property);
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

/**
 * Chrome never reports the end of an uncacheable body that is left unread, so only those that are read are awaited.
 * @param {Function} original
 * @param {Response} response
 * @param {unknown[]} args
 */
function readBody(original, response, args) {
  const result = apply(original, response, args);
  if (response.url && /no-store/i.test(response.headers.get('cache-control') ?? ''))
    dispatch(new Message('kashsearch:reading', { detail: response.url }));
  return result;
}

for (const name of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text'])
  if (name in Response.prototype) wrap(Response.prototype, name, readBody);
const body = Object.getOwnPropertyDescriptor(Response.prototype, 'body') ?? {};
wrap(body, 'get', readBody);
Object.defineProperty(Response.prototype, 'body', body);

/**
 * A run of timers, each set by the one before.
 * @typedef {{began: number, delay: number}} Chain
 */

/** @type {Map<number, Chain>} */
const timers = new Map();
/** @type {Map<number, Chain>} */
const frames = new Map();
/** @type {Map<string, {rounds: number, firedAt: number}>} */
const habits = new Map();
/** @type {Chain | undefined} */
let running;
let lastInput = 0;

for (const type of ['pointerdown', 'keydown']) addEventListener(type, () => (lastInput = now()), true);
// Choosing in a select, scrolling and the like send neither.
channel.addEventListener('kashsearch:action', () => (lastInput = now()));

/**
 * Keeps `chain` current for a few microtasks, so that what follows an `await` on a timer still belongs to it.
 * @param {Chain} chain
 * @param {number} hops
 */
function linger(chain, hops) {
  if (hops) soon(() => linger(chain, hops - 1));
  else if (running === chain) running = undefined;
}

/**
 * The history of a timer that no other timer set, such as one that follows each answer of a poll.
 * @param {Function} callback
 * @param {number} delay
 */
function habitOf(callback, delay) {
  if (running || delay < 50 || Reflect.get(globalThis, 'event') instanceof UIEvent) return undefined;
  if (habits.size > 256) habits.clear();
  const key = `${delay}:${apply(sourceOf, callback, []).length}`;
  const habit = habits.get(key) ?? { rounds: 0, firedAt: 0 };
  habits.set(key, habit);
  if (habit.firedAt > lastInput) habit.rounds++;
  habit.firedAt = 0;
  return habit;
}

/**
 * @param {string} name
 * @param {Map<number, Chain>} pending
 * @param {(delay: number) => number} costOf
 */
function trackScheduler(name, pending, costOf) {
  wrap(globalThis, name, (original, self, args) => {
    const [callback, ...rest] = args;
    if (typeof callback !== 'function') return apply(original, self, args);
    const delay = Number(rest[0]) || 0;
    const habit = habitOf(callback, delay);
    const cost = habit && habit.rounds >= POLLING_ROUNDS ? Infinity : costOf(delay);
    const chain = { began: running?.began ?? now(), delay: (running?.delay ?? 0) + cost };
    /** @type {(this: unknown, ...values: unknown[]) => void} */
    const tracked = function (...values) {
      // What an interval sets off after its first tick is routine.
      if (!pending.delete(id)) chain.delay = Infinity;
      if (habit) habit.firedAt = now();
      running = chain;
      linger(chain, 6);
      apply(callback, this, values);
    };
    /** @type {number} */
    const id = apply(original, self, [tracked, ...rest]);
    pending.set(id, chain);
    return id;
  });
}

/**
 * @param {string} name
 * @param {Map<number, Chain>} pending
 */
function trackCanceller(name, pending) {
  wrap(globalThis, name, (original, self, args) => {
    pending.delete(args[0]);
    return apply(original, self, args);
  });
}

trackScheduler('setTimeout', timers, (delay) => Math.max(delay, 20));
trackScheduler('setInterval', timers, (delay) => (delay <= SHORT_INTERVAL ? delay : Infinity));
trackScheduler('requestAnimationFrame', frames, () => FRAME_COST);
trackCanceller('clearTimeout', timers);
trackCanceller('clearInterval', timers);
trackCanceller('cancelAnimationFrame', frames);

// The agent asks whether a chain that began within a span of time is still running and within a budget.
channel.addEventListener('kashsearch:timers', (event) => {
  const { from, to, budget } = parse(/** @type {CustomEvent<string>} */ (event).detail);
  for (const pending of [timers, frames]) {
    for (const { began, delay } of pending.values()) {
      if (began >= from && began <= to && delay <= budget) event.preventDefault();
    }
  }
});
