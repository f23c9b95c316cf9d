// Reads the text within an element, and selects a stretch of it.

import { elementOf } from './entries.js';
import { descendantsOf, focusedElement, isText, lineage, parentOf, plain } from './tree.js';

/**
 * @param {Element | null | undefined} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
function keepsOwnSelection(element) {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

/**
 * The rendered text within an element, with a newline between its blocks, and where each text node starts in it.
 * @param {Element} element
 */
function layOutText(element) {
  /** @type {{node: Text, start: number}[]} */
  const pieces = [];
  let text = '';
  /** @type {Element | undefined} */
  let lastBlock;
  const isRendered = (/** @type {Element} */ inner) => getComputedStyle(inner).display !== 'none';
  const isBlock = (/** @type {Element} */ outer) => !/^(?:inline|contents)/.test(getComputedStyle(outer).display);
  for (const node of descendantsOf(element, isRendered)) {
    if (node instanceof HTMLBRElement) text += '\n';
    if (!isText(node)) continue;
    const block = lineage(parentOf(node)).find(isBlock);
    if (lastBlock && block !== lastBlock) text += '\n';
    lastBlock = block;
    pieces.push({ node, start: text.length });
    text += node.data;
  }
  return { text, pieces };
}

/** @param {number} id */
export function textWithin(id) {
  const element = elementOf(id);
  return !element ? '' : keepsOwnSelection(element) ? element.value : layOutText(element).text;
}

/**
 * Selects a stretch of what `textWithin` gives, and says whether it could.
 * @param {number} id
 * @param {number} start
 * @param {number} end
 */
export function selectWithin(id, start, end) {
  const element = elementOf(id);
  if (keepsOwnSelection(element)) {
    // Fields for numbers and mail addresses have no selection that a script can set.
    if (element.selectionStart === null) return false;
    element.setSelectionRange(start, end);
    return true;
  }
  const pieces = element ? layOutText(element).pieces : [];
  const [first, last] = [start + 1, end].map((at) => pieces.findLast((piece) => piece.start < at));
  if (!first || !last) return false;
  const host = lineage(parentOf(first.node)).find((outer) => plain(outer).hasAttribute('contenteditable'));
  if (host instanceof HTMLElement) host.focus({ preventScroll: true });
  const offset = (/** @type {typeof first} */ piece, /** @type {number} */ at) =>
    Math.min(at - piece.start, piece.node.length);
  getSelection()?.setBaseAndExtent(first.node, offset(first, start), last.node, offset(last, end));
  return true;
}

/** What an editor has selected, as it hands that to a copy. The clipboard is left alone. */
export function copySelection() {
  const [clipboardData, focused] = [new DataTransfer(), focusedElement()];
  focused?.dispatchEvent(
    new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
  const own = keepsOwnSelection(focused) && focused.value.slice(focused.selectionStart ?? 0, focused.selectionEnd ?? 0);
  return clipboardData.getData('text/plain') || own || String(getSelection());
}
