// The agent: what the host can ask of one document. It runs in an isolated world, out of the page's reach.

import { aim, aimThrough, locate, locateThrough } from './aim.js';
import { awaitIdle, awaitKey, nextFrame } from './idle.js';
import { capture } from './capture.js';
import { beginAction } from './churn.js';
import { offerClipboard, watchClipboard } from './clipboard.js';
import { conceal, reveal } from './conceal.js';
import { awaitSliding, hasHandedDragOver, takesDrop, watchDrag } from './drag.js';
import { elementOf } from './entries.js';
import './files.js';
import { tell } from './host.js';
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
import { dropGuard, guardPresses } from './press.js';
import { request } from './request.js';
import { releasePanes } from './reveal.js';
import { endWheel, scroll, scrollTo, watchWheel } from './scroll.js';
import { copySelection, selectWithin, textWithin } from './selection.js';
import { outline, pixelDensity, removeOutline, styles } from './showing.js';

/** The input that was guarded has been sent. */
function release() {
  dropGuard();
  endTyping();
  releasePanes(true);
}

/** The document's origin or, if that is opaque, its address. */
function site() {
  return globalThis.origin === 'null' ? location.href : globalThis.origin;
}

addEventListener('pointerdown', (event) => event.isTrusted && tell('pressed'), true);
guardPresses();
watchClipboard();

Reflect.set(globalThis, 'kashsearch', {
  aim,
  aimThrough,
  awaitIdle,
  awaitKey,
  awaitSliding,
  beginAction,
  beginTyping,
  blur,
  capture,
  commit,
  conceal,
  copySelection,
  elementOf,
  endWheel,
  focus,
  hasHandedDragOver,
  holds,
  locate,
  locateThrough,
  monthNames,
  nextFrame,
  offerClipboard,
  paste,
  outline,
  pixelDensity,
  release,
  removeOutline,
  request,
  reveal,
  scroll,
  scrollTo,
  selectOptions,
  selectWithin,
  setValue,
  site,
  styles,
  takesDrop,
  textWithin,
  watchDrag,
  watchWheel,
});
