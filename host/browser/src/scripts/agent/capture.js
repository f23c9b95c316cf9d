// Brings the host's copy of the document up to date.

import { catchUp, changes, checkSheets, forgetChanges, watch } from './changes.js';
import { churningElements, endAction } from './churn.js';
import { relativeRect } from './content.js';
import { entryOf, nearestSent, sent } from './entries.js';
import { refreshGenerated } from './generated.js';
import { takeRejected } from './toasts.js';
import { FLAGS } from './host.js';
import { refreshHoverRules } from './hover.js';
import { findOverlays } from './overlays.js';
import { forgetPasswordFields } from './passwords.js';
import { focusedElement } from './tree.js';
import {
  checkDrawn,
  checkFields,
  checkGenerated,
  checkVolatile,
  forget,
  frameEntries,
  liveRoots,
  walk,
} from './walk.js';

/** @import {Entry} from './entries.js' */

/** A page up to this size is walked whole every time, since that is as quick as asking whether to. */
const TINY_PAGE = 300;
/** A page up to this size is walked whole whenever anything has happened. */
const SMALL_PAGE = 3000;
const CORNER = { x: 0, y: 0, width: 0, height: 0 };

let serial = 0;
/** @type {Entry | undefined} */
let rootEntry;
let isTruncated = false;
/** @type {Element[]} */
let overlays = [];
let fonts = '';

/**
 * @param {number} since The serial of the capture that the host has. If that is not the latest, it is sent everything.
 * @returns {string} JSON, which crosses the protocol far faster than an object.
 */
export function capture(since) {
  watch(document);
  catchUp();
  checkSheets(liveRoots);
  endAction();
  const root = entryOf(document.documentElement ?? document.createElement('html'));
  // Counted first, so that a capture which is interrupted is followed by a whole one.
  const whole = since !== serial++ || root !== rootEntry;
  if (whole && rootEntry) forget(rootEntry);
  rootEntry = root;

  const fontsNow = `${document.fonts.status} ${document.fonts.size}`;
  const isSmall = sent.size <= (changes.any ? SMALL_PAGE : TINY_PAGE);
  const isFull = whole || isSmall || changes.everywhere || fonts !== fontsNow;
  fonts = fontsNow;
  refreshGenerated();
  refreshHoverRules();
  if (!isFull) checkFields();
  if (!isFull && (changes.restyled.size || changes.reshaped)) checkGenerated();
  if (!isFull && changes.any) checkVolatile();
  if (!isFull && (changes.restyled.size || changes.reshaped)) checkDrawn();
  const { elements, removed } = isFull || changes.any || changes.restyled.size ? refresh(root, isFull) : nothing();
  forgetChanges();
  forgetPasswordFields();

  const idOf = (/** @type {Element | null} */ element) => nearestSent(element)?.id;
  const isShown = (/** @type {Entry} */ { flags, rect }) => !(flags & FLAGS.UNRENDERED) && rect[2] > 1 && rect[3] > 1;
  const summary = {
    // An error page has an address of its own, and the browser shows the one that failed.
    url:
      (location.protocol === 'chrome-error:' && performance.getEntriesByType('navigation')[0]?.name) || location.href,
    title: document.title,
    contentType: document.contentType,
    root: root.id,
    viewport: relativeRect({ x: scrollX, y: scrollY, width: innerWidth, height: innerHeight }, CORNER),
    extent: extent(),
    focus: idOf(focusedElement()),
    target: location.hash ? idOf(document.querySelector(':target')) : undefined,
    overlays: overlays.flatMap((element) => idOf(element) ?? []),
    churn: churningElements().flatMap((element) => (sent.has(entryOf(element).id) ? entryOf(element).id : [])),
    truncated: isTruncated,
  };
  const frames = [...frameEntries].filter(isShown).map(({ id }) => id);
  const rejected = takeRejected().map(([field, message]) => [entryOf(field).id, message]);
  const extras = JSON.stringify({ serial, frames, rejected }).slice(1, -1);
  const head = JSON.stringify({ whole, summary, removed }).slice(1, -1);
  return `{${extras},"capture":{${head},"elements":[${elements.join()}]}}`;
}

function nothing() {
  return { elements: [], removed: [] };
}

/**
 * @param {Entry} root
 * @param {boolean} isFull
 */
function refresh(root, isFull) {
  const { elements, removed, truncated, reflowedTables } = walk(root, isFull);
  isTruncated = truncated || (isTruncated && !isFull);
  overlays = window === top ? findOverlays() : [];
  if (!reflowedTables.size) return { elements, removed };
  changes.restyled = reflowedTables;
  return { elements: elements.concat(walk(root, false).elements), removed };
}

/** What scrolling can reach, with the body that a modal has pinned in place to stop it. */
function extent() {
  const scroller = document.scrollingElement ?? document.documentElement;
  const width = Math.max(scroller?.scrollWidth ?? 0, innerWidth);
  const x = document.body && getComputedStyle(document.body).direction === 'rtl' ? innerWidth - width : 0;
  const bodyTop = (document.body?.getBoundingClientRect().top ?? 0) + scrollY;
  const y = Math.min(0, bodyTop);
  const bottom = Math.max(scroller?.scrollHeight ?? 0, innerHeight, bodyTop + (document.body?.scrollHeight ?? 0));
  return relativeRect({ x, y, width, height: bottom - y }, CORNER);
}
