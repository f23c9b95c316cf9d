// Prepares fields for typing, and sets the native ones that take no keys.

import { elementOf } from './entries.js';
import { focusedElement, isWithin, plain } from './tree.js';

/**
 * The field that the coming text is meant for.
 * @type {Element | undefined}
 */
let typingInto;

/** @param {Event} event */
function checkTyping(event) {
  if (!typingInto || !event.isTrusted) return;
  const focused = focusedElement();
  if (focused && !typingInto.isConnected && isSuccessor(focused, typingInto)) typingInto = focused;
  if (!holdsFocus(typingInto)) event.preventDefault();
}

/**
 * Whether a field is what a redraw has put in the place of one that is gone, or an editor's next block.
 * @param {Element} field
 * @param {Element} gone
 */
function isSuccessor(field, gone) {
  if (gone.hasAttribute('contenteditable')) return field.hasAttribute('contenteditable');
  const marks = ['id', 'name', 'type', 'placeholder', 'aria-label'];
  return (
    field.localName === gone.localName && marks.every((name) => field.getAttribute(name) === gone.getAttribute(name))
  );
}

/** Lets text go anywhere again. */
export function endTyping() {
  typingInto = undefined;
}

/** @param {Element} element */
function holdsFocus(element) {
  return isWithin(focusedElement(), element);
}

/**
 * Gives an element the keyboard, and says whether it has it.
 * @param {number} id
 */
export function focus(id) {
  const element = elementOf(id);
  if ((element instanceof HTMLElement || element instanceof SVGElement) && !holdsFocus(element)) plain(element).focus();
  return Boolean(element && holdsFocus(element));
}

/**
 * Keeps the coming text out of all but one field.
 * @param {number} id
 * @param {boolean} replaces Whether to select all in it first.
 * @returns {boolean} Whether the field has the keyboard.
 */
export function beginTyping(id, replaces) {
  const element = elementOf(id);
  if (!element || !holdsFocus(element) || !document.hasFocus()) return false;
  const focused = focusedElement();
  if (replaces && (focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement)) focused.select();
  typingInto = element;
  addEventListener('beforeinput', checkTyping, true);
  return true;
}

/**
 * Whether a field holds exactly `text`. It lets a password be read back without leaving the page.
 * @param {number} id
 * @param {string} text
 */
export function holds(id, text) {
  return Reflect.get(elementOf(id) ?? {}, 'value') === text;
}

/** @param {Element} field */
function announceChange(field) {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * @param {number} id
 * @param {string} value
 */
export function setValue(id, value) {
  const field = elementOf(id);
  if (!(field instanceof HTMLInputElement)) return false;
  field.focus();
  field.value = value;
  announceChange(field);
  return true;
}

/**
 * @param {number} id
 * @param {number[]} optionIds
 */
export function selectOptions(id, optionIds) {
  const select = elementOf(id);
  const wanted = optionIds.map(elementOf);
  if (!(select instanceof HTMLSelectElement) || wanted.includes(undefined)) return false;
  select.focus();
  const differing = [...select.options].filter((option) => option.selected !== wanted.includes(option));
  for (const option of differing) option.selected = wanted.includes(option);
  if (differing.length) announceChange(select);
  return true;
}

/**
 * @param {number} id
 * @param {string} text
 */
export function paste(id, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  return elementOf(id)?.dispatchEvent(event) === false;
}

/** @param {number} id */
export function commit(id) {
  const field = elementOf(id);
  if (!(field instanceof HTMLElement)) return false;
  field.blur();
  field.focus({ preventScroll: true });
  return true;
}

/** Takes the keyboard from whatever has it. */
export function blur() {
  const focused = focusedElement();
  if (focused instanceof HTMLElement) plain(focused).blur();
  return true;
}

/** @param {number} id */
export function monthNames(id) {
  const declared = elementOf(id)?.closest('[lang]')?.getAttribute('lang') ?? '';
  const languages = ['en', declared.slice(0, 2), navigator.language.slice(0, 2)].filter((code) =>
    /^[a-z]{2}$/i.test(code),
  );
  return [...new Set(languages)].flatMap((language) => {
    const names = new Intl.DateTimeFormat(language, { month: 'long', calendar: 'gregory' });
    return Array.from({ length: 12 }, (_, month) => names.format(new Date(2000, month, 15)));
  });
}
