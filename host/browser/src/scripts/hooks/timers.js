// Follows which timer set which, so that the agent can wait for a debounce and not for a polling loop.

import { apply, channel, wrap } from './wrap.js';

const now = channel.now.bind(channel);
const { parse } = JSON;
const sourceOf = Function.prototype.toString;
const soon = queueMicrotask.bind(globalThis);

/** What a wait for one frame costs of a chain's budget, so that an animation loop is soon over it. */
const FRAME_COST = 250;
/** An interval this short is awaited once, as it may be waiting for something itself. */
const SHORT_INTERVAL = 250;
/** A timer that is set again this often with no input between is polling. */
const POLLING_ROUNDS = 2;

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
