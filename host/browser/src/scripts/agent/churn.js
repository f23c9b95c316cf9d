// Tells what an action changed from what keeps changing by itself, such as a clock or a spinner.

import { plain } from './tree.js';

/** An element that changes this often in one idle spell is churning. */
const IDLE_TICKS = 3;
/** An element that changes this often during one action is animated without end, and is not waited for. */
const ACTION_TICKS = 32;
/** The same while the page loads, when no action is there to be waited for. */
const LOAD_TICKS = 4;
/** Anything larger is a part of the page that is being updated, not a clock. */
const MAX_CHURN_ELEMENTS = 12;
const MAX_RHYTHMS = 500;

/** @typedef {{ticks: number, last: number, period: number, changesText: boolean, isChurning: boolean}} Rhythm */

/** @type {Map<Element, Rhythm>} */
const rhythms = new Map();
let isActing = true;
/** @type {Event | undefined} */
let lastInput;

export const action = {
  /** When the latest action began; zero while the page's loading is all that has happened. */
  began: 0,
  /** Counts the mutations that are not churn. */
  mutations: 0,
  /** When the latest mutation of any kind came. */
  lastMutation: 0,
  /** The type of the input event that is being handled. */
  input: '',
};

/** @param {Event} event */
export function noteInput(event) {
  if (!event.isTrusted) return;
  lastInput = event;
  action.input = event.type;
  setTimeout(() => (action.input = ''));
}

/** @param {Map<Element, boolean>} mutated Each element, and whether its text or children changed. */
export function noteMutations(mutated) {
  const now = performance.now();
  for (const [element, changesText] of mutated) {
    const rhythm = rhythms.get(element) ?? { ticks: 0, last: now, period: 0, changesText, isChurning: false };
    if (rhythms.size < MAX_RHYTHMS) rhythms.set(element, rhythm);
    // What changes while an input event is being handled is its doing, whatever it did before.
    if (lastInput?.eventPhase) rhythm.isChurning = false;
    if (rhythm.ticks === 0 || now - rhythm.last > 8) {
      Object.assign(rhythm, {
        ticks: rhythm.ticks + 1,
        period: Math.max(now - rhythm.last, rhythm.period / 2),
        last: now,
      });
    }
    rhythm.changesText ||= changesText;
    if (!rhythm.isChurning && rhythm.ticks <= (action.began ? ACTION_TICKS : LOAD_TICKS)) action.mutations++;
    action.lastMutation = now;
  }
}

/** An action begins: whatever is ticking now is not its doing. */
export function beginAction() {
  action.began = performance.now();
  isActing = true;
  performance.dispatchEvent(new Event('kashsearch:action'));
  for (const [element, rhythm] of rhythms) {
    const isTicking = action.began - rhythm.last < rhythm.period * 3 + 200;
    rhythm.isChurning = isTicking && (rhythm.isChurning || rhythm.ticks >= IDLE_TICKS);
    rhythm.ticks = 0;
    if (!rhythm.isChurning) rhythms.delete(element);
  }
}

/** The action is over: an idle spell begins. */
export function endAction() {
  // What has ticked all through the action need not prove itself again.
  if (isActing) for (const rhythm of rhythms.values()) if (rhythm.ticks <= ACTION_TICKS) rhythm.ticks = 0;
  isActing = false;
}

/** The small elements whose text was changing by itself when the latest action began. */
export function churningElements() {
  const isSmall = (/** @type {Element} */ element) => !plain(element).querySelectorAll('*')[MAX_CHURN_ELEMENTS];
  const churning = [...rhythms].filter(([, { isChurning, changesText }]) => isChurning && changesText);
  return churning.map(([element]) => element).filter(isSmall);
}
