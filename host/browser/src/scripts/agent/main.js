// The agent: what the host can ask of one document. It runs in an isolated world, out of the page's reach.

import { aim, aimThrough, dropGuard, guardPresses } from './aim.js';
import { calm } from './calm.js';
import { capture } from './capture.js';
import { beginAction } from './churn.js';
import { elementOf } from './entries.js';
import { beginTyping, endTyping, focus, holds, selectOptions, setValue } from './fields.js';
import { scroll, scrollTo } from './scroll.js';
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
  beginAction,
  beginTyping,
  calm,
  capture,
  elementOf,
  focus,
  holds,
  outline,
  pixelDensity,
  release,
  removeOutline,
  scroll,
  scrollTo,
  selectOptions,
  setValue,
  styles,
});
