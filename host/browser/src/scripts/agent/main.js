// The agent: what the host can ask of one document. It runs in an isolated world, out of the page's reach.

import { aim, aimThrough, locate, locateThrough } from './aim.js';
import { awaitIdle, nextFrame } from './idle.js';
import { capture } from './capture.js';
import { beginAction } from './churn.js';
import { awaitSliding, hasHandedDragOver, takesDrop, watchDrag } from './drag.js';
import { elementOf } from './entries.js';
import {
  beginTyping,
  blur,
  commit,
  endTyping,
  focus,
  holds,
  monthNames,
  paste,
  selectOptions,
  setValue,
} from './fields.js';
import { paints } from './paint.js';
import { dropGuard, guardPresses } from './press.js';
import { endWheel, scroll, scrollTo, watchWheel } from './scroll.js';
import { outline, pixelDensity, removeOutline, styles } from './showing.js';

/** The input that was guarded has been sent. */
function release() {
  dropGuard();
  endTyping();
}

guardPresses();

Reflect.set(globalThis, 'kashsearch', {
  aim,
  aimThrough,
  awaitIdle,
  awaitSliding,
  beginAction,
  beginTyping,
  blur,
  capture,
  commit,
  elementOf,
  endWheel,
  focus,
  hasHandedDragOver,
  holds,
  locate,
  locateThrough,
  monthNames,
  nextFrame,
  paints,
  paste,
  outline,
  pixelDensity,
  release,
  removeOutline,
  scroll,
  scrollTo,
  selectOptions,
  setValue,
  styles,
  takesDrop,
  watchDrag,
  watchWheel,
});
