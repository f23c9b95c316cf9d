// Knows which fields hold passwords, and tells the host what they hold, so that it is hidden wherever it turns up.

import { tell } from './host.js';

/** Shorter text would be found by chance, as the digit in each box of a code would. */
const MIN_PASSWORD = 4;
const MAX_PASSWORD = 1024;
const SUGGESTING = '[role=combobox], [aria-autocomplete]:not([aria-autocomplete=none])';
/** Fonts that draw a dot for every character. */
const MASKING_FONT = /text-security|dotsfont|^"?password/i;

/**
 * Fields that are or were password fields.
 * @type {WeakSet<Element>}
 */
export const passwords = new WeakSet();
/** @type {Set<string>} */
const toldPasswords = new Set();
/**
 * What each password field last held, until the field has left the document and a capture has passed.
 * @type {Map<Element, string>}
 */
const heldPasswords = new Map();

/**
 * Whether a field is a password field, of which the host is then told the value.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {CSSStyleDeclaration} [style]
 */
export function checkPassword(field, style) {
  const isMasked = style && (masksText(style) || MASKING_FONT.test(style.fontFamily));
  if (field.type === 'password' || isMasked || isHintedPassword(field) || replacesPassword(field)) passwords.add(field);
  if (!passwords.has(field)) return false;
  heldPasswords.set(field, field.value);
  tellPassword(field.value);
  return true;
}

/** @param {CSSStyleDeclaration} style */
export function masksText(style) {
  return /^(?:disc|circle|square)$/.test(style.getPropertyValue('-webkit-text-security'));
}

/**
 * A field with suggestions of its own gives this hint only to keep the browser's away.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
function isHintedPassword(field) {
  return /-password/.test(field.autocomplete) && !field.matches(SUGGESTING);
}

/**
 * A button that shows a password may put a plain field in the place of the one that held it.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
function replacesPassword(field) {
  const { value } = field;
  if (!value || !heldPasswords.size) return false;
  return [...heldPasswords].some(([other, held]) => held === value && other !== field && !other.checkVisibility());
}

/** @param {string} text */
export function tellPassword(text) {
  if (text.length < MIN_PASSWORD || text.length > MAX_PASSWORD || toldPasswords.has(text)) return;
  toldPasswords.add(text);
  tell({ password: text });
}

/** Lets go of the fields that have left the document. */
export function forgetPasswordFields() {
  for (const field of heldPasswords.keys()) if (!field.isConnected) heldPasswords.delete(field);
}

// What a person or a password manager enters may be sent off before the next capture.
addEventListener(
  'change',
  ({ target }) => target instanceof HTMLInputElement && checkPassword(target, getComputedStyle(target)),
  true,
);
