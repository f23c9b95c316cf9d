// Reads what an element holds: its children, attributes and value.

import { entryOf } from './entries.js';
import { generatedOf } from './generated.js';
import { FLAGS } from './host.js';
import { declaredAttributes } from './internals.js';
import { listeners, textLook } from './look.js';
import { passwords } from './passwords.js';
import { childrenOf, isText, plain } from './tree.js';

/** @import {Entry} from './entries.js' */
/** @import {Box, Look} from './look.js' */

const MAX_ATTRIBUTE = 2000;
const UNREAD_TAGS = new Set('style noscript template defs symbol clipPath mask filter source track'.split(' '));
const SHAPE_TAGS = new Set('path circle ellipse line polygon polyline rect stop'.split(' '));
/** What lies within these is a fallback or source text, and is not shown. */
const OPAQUE_TAGS = new Set('iframe textarea canvas video audio script progress meter'.split(' '));
const UNREAD_ATTRIBUTES = new Set('style srcset sizes srcdoc d points xmlns nonce'.split(' '));
const REFERS_BY_ID = /^(?:id|for|form|list|headers|popovertarget|aria-.*)$/;
export const PRESS_HANDLER = /^on(?:click|dblclick|(?:mouse|pointer)(?:down|up))$/;
export const FIELD_TAGS = new Set(['input', 'select', 'textarea']);
export const NO_RECT = [0, 0, 0, 0];
const NO_TEXT = { flags: 0, fontSize: 0 };
export const WORD = /\S/;
/** Several no-break spaces stay, since an editor indents its lines with them. */
const SPACES = /(?!\u00a0\u00a0)\s+/g;
const { ELEMENT_NODE } = Node;
const textRange = new Range();

/**
 * @param {Entry} entry
 * @param {Look} look
 * @param {Box} box Where it is, or where its parent is if it has no box.
 */
export function contentOf(entry, { flags: boxFlags, style }, box) {
  const { element, tag } = entry;
  const nodes = OPAQUE_TAGS.has(tag) ? [] : childrenOf(element);
  const texts = nodes.map((node) => (isText(node) ? node.data : undefined));
  const hasText = texts.some((text) => text && WORD.test(text));
  const { attributes, flags } = attributesOf(element);
  const generated = style && generatedOf(entry, style, attributes);
  const isWritten = hasText || generated?.before || generated?.after;
  const text = isWritten && style ? textLook(entry, style, boxFlags) : NO_TEXT;
  const keepsSpace =
    text.flags & FLAGS.PREFORMATTED ||
    (!hasText && (entry.parent?.textFlags ?? 0) & FLAGS.PREFORMATTED) ||
    tag === 'pre';
  const isTextPlaced = style && (nodes.length > 1 || boxFlags & FLAGS.BOXLESS || box.height < 2);
  const isTextShut = hasText && style && hidesOwnText(entry, style, box);

  /** @type {Entry[]} */
  const children = [];
  /** @type {unknown[]} */
  const wire = generated?.before ? [{ generated: generated.before }] : [];
  for (let index = 0; index < nodes.length; index++) {
    const [node, raw] = [nodes[index], texts[index]];
    if (raw === undefined) {
      const child = plain(node).nodeType === ELEMENT_NODE ? entryOf(/** @type {Element} */ (node)) : undefined;
      if (!child || !isWorthReading(child)) continue;
      children.push(child);
      wire.push(child.id);
      continue;
    }
    const data = keepsSpace ? raw : raw.replace(SPACES, ' ');
    const isEdge = boxFlags & FLAGS.BLOCK && !keepsSpace && (index === 0 || index === nodes.length - 1);
    if (WORD.test(data)) wire.push(isTextShut ? [data, NO_RECT] : isTextPlaced ? [data, textRect(node, box)] : data);
    else if (data && !isEdge) wire.push(data);
  }
  if (generated?.after) wire.push({ generated: generated.after });

  if (tag.includes('-'))
    for (const [name, value] of declaredAttributes(element)) attributes.push(name, shortened(value));
  const fields = [text.fontSize, wire, attributes, scopeOf(element, attributes), valueOf(entry), problemOf(entry)];
  const own = boxFlags & FLAGS.SCROLLS ? plain(element) : undefined;
  fields.push(generated?.marker, own && [own.scrollLeft, own.scrollTop].map(Math.round));
  while (fields.at(-1) === undefined || fields.at(-1) === 0) fields.pop();
  const json = JSON.stringify(fields).slice(1);
  return { json, children, generated, flags: flags | text.flags | (keepsSpace ? FLAGS.PREFORMATTED : 0) };
}

/**
 * @param {Box} box
 * @param {Box} origin
 */
export function relativeRect(box, origin) {
  const pixels = (/** @type {number} */ length) => Math.max(-1e8, Math.min(1e8, Math.round(length))) | 0;
  return [
    pixels(box.x - origin.x),
    pixels(box.y - origin.y),
    pixels(Math.max(box.width, 0)),
    pixels(Math.max(box.height, 0)),
  ];
}

/**
 * @param {Node} node
 * @param {Box} origin
 */
function textRect(node, origin) {
  textRange.selectNodeContents(node);
  return relativeRect(textRange.getBoundingClientRect(), origin);
}

/**
 * Whether an element that is drawn leaves out the text that lies directly in it.
 * @param {Entry} entry
 * @param {CSSStyleDeclaration} style
 * @param {Box} box
 */
function hidesOwnText({ element, tag }, style, box) {
  return tag === 'details' ? !element.hasAttribute('open') : box.height < 2 && style.contentVisibility === 'hidden';
}

/** @param {Entry} entry */
function isWorthReading({ element, tag }) {
  if (tag === 'script') return /json/i.test(element.getAttribute('type') ?? '');
  if (tag === 'title') return element instanceof SVGElement;
  if (!SHAPE_TAGS.has(tag)) return !UNREAD_TAGS.has(tag);
  const handlesPress = element.getAttributeNames().some((name) => PRESS_HANDLER.test(name));
  return handlesPress || listeners.has(element) || element.matches('[role], [aria-label], [tabindex], :has(title)');
}

/** @param {Element} element */
export function attributesOf(element) {
  const own = plain(element);
  /** @type {string[]} */
  const attributes = [];
  let flags = 0;
  if (!own.hasAttributes()) return { attributes, flags };
  // Pages mirror what is typed into attributes.
  const password = passwords.has(element) ? /** @type {HTMLInputElement} */ (element).value : undefined;
  for (const name of own.getAttributeNames()) {
    if (PRESS_HANDLER.test(name)) flags |= FLAGS.LISTENS;
    if (name.startsWith('on') || UNREAD_ATTRIBUTES.has(name)) continue;
    const value = own.getAttribute(name) ?? '';
    const mayMirror = password !== undefined && /^data-|value/.test(name);
    if (mayMirror && (/value/.test(name) || (password && value.includes(password)))) continue;
    if (name === 'contenteditable' && element instanceof HTMLElement && element.isContentEditable) {
      if (!element.parentElement?.isContentEditable) flags |= FLAGS.EDITABLE;
    }
    attributes.push(name, shortened(value));
  }
  return { attributes, flags };
}

/**
 * The mark of the cut is what lets the host know the start of a secret.
 * @param {string} value
 */
function shortened(value) {
  const limit = value.startsWith('data:') ? 40 : MAX_ATTRIBUTE;
  return value.length > limit ? `${value.slice(0, limit)}…` : value;
}

/**
 * @param {Element} element
 * @param {string[]} attributes
 */
function scopeOf(element, attributes) {
  const root = attributes.some((name) => REFERS_BY_ID.test(name)) ? plain(element).getRootNode() : undefined;
  return root && root instanceof ShadowRoot ? entryOf(root.host).id : 0;
}

/**
 * @param {Entry} entry
 * @returns {string | undefined}
 */
function valueOf(entry) {
  const element = /** @type {any} */ (entry.element);
  switch (entry.tag) {
    case 'a':
    case 'area': {
      const { href } = element;
      const address = href?.baseVal ? URL.parse(href.baseVal, document.baseURI)?.href : href;
      return address && typeof address === 'string' ? shortened(address) : undefined;
    }
    case 'input':
      if (passwords.has(element)) return undefined;
      return element.files ? Array.from(element.files, (file) => file.name).join(', ') : element.value;
    case 'img':
      return shortened(element.currentSrc || element.src || '');
    case 'textarea':
      return passwords.has(element) ? undefined : element.value;
    case 'progress':
    case 'meter':
      return element.value?.toString();
    case 'script':
      return element.textContent;
    default:
      return undefined;
  }
}

/**
 * @param {EventTarget | null} element
 * @returns {element is HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement}
 */
export function isField(element) {
  return (
    element instanceof HTMLInputElement ||
    element instanceof HTMLSelectElement ||
    element instanceof HTMLTextAreaElement
  );
}

/** @param {{element: Element, tag: string}} entry */
function problemOf({ element, tag }) {
  return FIELD_TAGS.has(tag) && isField(element) && element.matches(':user-invalid')
    ? element.validationMessage
    : undefined;
}

/**
 * All of a field that can change with no mutation to show for it.
 * @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} field
 */
export function fieldState(field) {
  const chosen = field instanceof HTMLSelectElement ? Array.from(field.selectedOptions, ({ index }) => index) : [];
  const ticks = field instanceof HTMLInputElement ? [field.checked, field.indeterminate] : [];
  return [field.value, chosen, ticks, problemOf(entryOf(field))].join('\n');
}
