// Waits for what an action set off inside the page: timers, animations and the mutations that they make.

import { changes, mark, watch } from './changes.js';
import { action } from './churn.js';
import { tell } from './host.js';
import { plain, shadowOf } from './tree.js';
import { liveRoots } from './walk.js';

/** How long a chain of timers may be, in ms, to be waited for: a debounce is, the life of a toast is not. */
const TIMER_BUDGET = { action: 1100, load: 600, key: 250 };
/** How long one wait may take. */
const PATIENCE = { action: 3000, load: 1200 };
const MAX_ANIMATION = 1200;
/** A frame that is off screen is not drawn, so the wait for its next picture must end by itself. */
const FRAME_TIMEOUT = 100;
/** Mutations in so many frames are a script's animation, which slows to less than a pixel a frame as it ends. */
const SCRIPTED_ANIMATION = { frames: 6, rest: 4 };
const MAX_ANIMATED_ROOTS = 300;
const SCRIPTED = 'script:not([type*=json]), [onload], [onerror]';
/** Animating these changes neither what is shown nor where. */
const PAINT_ONLY = /color|shadow|background|outline|border|fill|stroke|filter|decoration|offset|easing|composite/i;

performance.addEventListener('kashsearch:reading', (event) => {
  tell({ reading: String(/** @type {CustomEvent<string>} */ (event).detail) });
});

/** Resolves once the page has drawn a frame and run the tasks that were waiting. */
export function nextFrame() {
  return afterTasks(requestAnimationFrame);
}

/** Resolves once the page has done what a key left for later, as a mask does that then puts its caret right. */
export async function awaitKey() {
  await afterTasks(queueMicrotask);
  if (hasTimers(performance.now(), TIMER_BUDGET.key)) await nextFrame();
}

/**
 * Resolves once `schedule` has called back and the tasks that were waiting then have run.
 * @param {(callback: () => void) => unknown} schedule
 */
function afterTasks(schedule) {
  return new Promise((resolve) => {
    const timeout = setTimeout(resolve, FRAME_TIMEOUT);
    schedule(async () => {
      await Reflect.get(globalThis, 'scheduler').postTask(() => {}, { priority: 'background' });
      clearTimeout(timeout);
      resolve(undefined);
    });
  });
}

/**
 * Whether a chain of timers or frames that began during the action is still running.
 * @param {number} to The latest time at which it may have begun.
 * @param {number} budget How long it may be.
 */
function hasTimers(to, budget) {
  const detail = JSON.stringify({ from: action.began, to, budget });
  return !performance.dispatchEvent(new CustomEvent('kashsearch:timers', { detail, cancelable: true }));
}

/** The animations that are under way, will soon end, and move or reveal something. */
export function briefAnimations() {
  const roots = [document, ...(liveRoots.size <= MAX_ANIMATED_ROOTS ? liveRoots : [])];
  return roots.flatMap((root) => root.getAnimations()).filter(isBrief);
}

/**
 * Whether a view transition shows pictures in place of what is in the element.
 * @param {Element} element
 */
export function hasViewTransition(element) {
  // Within `:is()`, a browser that lacks the selector does not throw.
  return plain(element).matches(':is(:active-view-transition)');
}

/** @param {Animation} animation */
function isBrief({ playState, effect, currentTime, timeline }) {
  if (playState !== 'running' || timeline !== document.timeline || !(effect instanceof KeyframeEffect)) return false;
  const remaining = Number(effect.getComputedTiming().endTime) - Number(currentTime);
  if (remaining > MAX_ANIMATION || effect.pseudoElement || !effect.target || isOrnament(effect.target)) return false;
  return effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => !PAINT_ONLY.test(name)));
}

/**
 * Whether it is a ripple, a knob or an arrow: empty and, unlike a backdrop, small.
 * @param {Element} element
 */
function isOrnament(element) {
  const own = plain(element);
  if (element instanceof SVGElement) return true;
  if (own.firstChild || shadowOf(element) || !own.matches('span, div, i')) return false;
  return own.clientWidth * own.clientHeight < (innerWidth * innerHeight) / 2;
}

/**
 * Resolves when the page is idle, or with `false` if it is still busy after a while.
 * @returns {Promise<boolean>}
 */
export async function awaitIdle() {
  watch(document);
  const phase = action.began ? 'action' : 'load';
  const start = performance.now();
  const isTiming = () => hasTimers(start + TIMER_BUDGET[phase], TIMER_BUDGET[phase]);
  // Only a script or an animation can change a page that has just loaded.
  if (phase === 'load' && !document.querySelector(SCRIPTED) && !isTiming() && !briefAnimations().length) return true;
  let [busyFrames, idleFrames] = [0, 0];
  // An ending timer or animation may set off more, so only a frame that both began and ended idle counts.
  for (let wasIdle = !isTiming(); performance.now() - start < PATIENCE[phase];) {
    const { mutations } = action;
    await nextFrame();
    const animations = briefAnimations().filter(({ startTime }) => Number(startTime ?? Infinity) >= action.began - 20);
    for (const { effect } of animations) mark(changes.restyled, /** @type {KeyframeEffect} */ (effect).target);
    const isInTransition = Boolean(document.documentElement) && hasViewTransition(document.documentElement);
    const isIdle = !animations.length && !isInTransition && !isTiming();
    if (mutations !== action.mutations) busyFrames++;
    idleFrames = wasIdle && isIdle && mutations === action.mutations ? idleFrames + 1 : 0;
    if (idleFrames >= (busyFrames < SCRIPTED_ANIMATION.frames ? 1 : SCRIPTED_ANIMATION.rest)) return true;
    wasIdle = isIdle;
  }
  return phase === 'load';
}
