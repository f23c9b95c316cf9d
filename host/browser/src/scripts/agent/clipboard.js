// Stands in for the system's clipboard where that is shared, with a person or with other agents.

import { tell } from './host.js';
import { focusedElement } from './tree.js';

/** @typedef {Record<string, string>} Clipping What was copied, by media type. */

/**
 * What the paste that the agent is about to ask for has to bring.
 * @type {Clipping | undefined}
 */
let offeredClipping;

/** @param {Clipping | null} clipping Null lets pastes use the system's clipboard again. */
export function offerClipboard(clipping) {
  offeredClipping = clipping ?? undefined;
  watchClipboard();
}

/** @param {ClipboardEvent} event */
function replacePaste(event) {
  if (!offeredClipping || !event.isTrusted) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const clipboardData = new DataTransfer();
  for (const [type, data] of Object.entries(offeredClipping)) clipboardData.setData(type, data);
  const paste = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  const text = offeredClipping['text/plain'];
  const isLeftToBrowser = (focusedElement() ?? event.target)?.dispatchEvent(paste);
  if (isLeftToBrowser && text) document.execCommand('insertText', false, text);
}

/** @param {ClipboardEvent} event */
function noteCopy(event) {
  if (!event.isTrusted) return;
  const selected = getSelection()?.toString();
  const listening = new AbortController();
  // Any listener on the way may put in data of its own and stop the event, so each stop is looked at last.
  const report = () => {
    const data = event.defaultPrevented ? event.clipboardData : undefined;
    if (data?.types.length) tell({ copied: Object.fromEntries(data.types.map((type) => [type, data.getData(type)])) });
    else if (selected) tell({ copied: { 'text/plain': selected } });
  };
  for (const stop of event.composedPath()) stop.addEventListener(event.type, report, { signal: listening.signal });
  setTimeout(() => listening.abort());
  report();
}

/** Listens ahead of the page. `document.open` drops the listeners, and adding them again changes nothing. */
export function watchClipboard() {
  addEventListener('paste', replacePaste, true);
  addEventListener('copy', noteCopy, true);
  addEventListener('cut', noteCopy, true);
}

performance.addEventListener('kashsearch:copied', (event) => {
  const { detail } = /** @type {CustomEvent<unknown>} */ (event);
  if (typeof detail === 'string') tell({ copied: { 'text/plain': detail } });
});
