// Reads what an element holds: its children, attributes and value.

import { entryOf } from './entries.js';
import { FLAGS } from './host.js';
import { listeners, passwords, textLook } from './look.js';
import { childrenOf, plain } from './tree.js';

/** @import {Box, Look} from './look.js' */

const MAX_ATTRIBUTE = 2000;
const UNREAD_TAGS = new Set('style noscript template defs symbol clipPath mask filter source track'.split(' '));
const SHAPE_TAGS = new Set('path circle ellipse line polygon polyline rect stop'.split(' '));
/** What lies within these is a fallback or source text, and is not shown. */
const OPAQUE_TAGS = new Set('iframe textarea canvas video audio script progress meter'.split(' '));
const UNREAD_ATTRIBUTES = new Set('style srcset sizes srcdoc d points xmlns nonce'.split(' '));
const PRESS_HANDLER = /^on(?:click|dblclick|(?:mouse|pointer)(?:down|up))$/;
const textRange = new Range();

/**
 * @param {Element} element
 * @param {Look} look
 * @param {Box} box Where it is, or where its parent is if it has no box.
 */
export function contentOf(element, { flags: lookFlags, style }, box) {
  const own = plain(element);
  const nodes = OPAQUE_TAGS.has(own.localName) ? [] : childrenOf(element);
  const hasText = nodes.some((node) => node instanceof Text && /\S/.test(node.data));
  const text = hasText && style ? textLook(element, style) : { flags: 0, fontSize: 0 };
  const shows = shownChildren(element, style);
  const keepsSpace = text.flags & FLAGS.PREFORMATTED || (!hasText && style && own.closest('pre'));
  const isTextPlaced = style && (nodes.length > 1 || lookFlags & FLAGS.BOXLESS || box.height < 2);

  const [children, wire] = [/** @type {Element[]} */ ([]), /** @type {unknown[]} */ ([])];
  nodes.forEach((node, index) => {
    if (node instanceof Text) {
      const data = keepsSpace ? node.data : node.data.replace(/\s+/g, ' ');
      const isEdge = lookFlags & FLAGS.BLOCK && !keepsSpace && (index === 0 || index === nodes.length - 1);
      if (/\S/.test(data)) wire.push(!shows(node) ? [data, [0, 0, 0, 0]] : isTextPlaced ? [data, textRect(node, box)] : data);
      else if (data && !isEdge) wire.push(data);
    } else if (node instanceof Element && isWorthReading(node)) {
      children.push(node);
      wire.push(entryOf(node).id);
    }
  });

  const { attributes, flags } = attributesOf(element);
  const rest = [scopeOf(own, attributes), valueOf(element) ?? null, problemOf(element) ?? null];
  while (rest.length && (rest.at(-1) === null || rest.at(-1) === 0)) rest.pop();
  const json = JSON.stringify([text.fontSize, wire, attributes, ...rest]).slice(1);
  return { json, children, shows, flags: flags | text.flags | (keepsSpace ? FLAGS.PREFORMATTED : 0) };
}

/**
 * @param {Box} box
 * @param {Box} origin
 */
export function relativeRect(box, origin) {
  const pixels = (/** @type {number} */ length) => Math.max(-1e8, Math.min(1e8, Math.round(length))) | 0;
  return [pixels(box.x - origin.x), pixels(box.y - origin.y), pixels(Math.max(box.width, 0)), pixels(Math.max(box.height, 0))];
}

/**
 * @param {Text} node
 * @param {Box} origin
 */
function textRect(node, origin) {
  textRange.selectNodeContents(node);
  return relativeRect(textRange.getBoundingClientRect(), origin);
}

const always = () => true;
const never = () => false;

/**
 * Tells which children are rendered, where their own style would not.
 * @param {Element} element
 * @param {CSSStyleDeclaration | undefined} style
 * @returns {(child: Node) => boolean}
 */
function shownChildren(element, style) {
  if (!style || style.contentVisibility === 'hidden') return never;
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? always : never;
  if (!(element instanceof HTMLDetailsElement) || element.open) return always;
  const summary = element.querySelector(':scope > summary');
  return (child) => child === summary || (child instanceof Element && plain(child).checkVisibility());
}

/** @param {Element} element */
function isWorthReading(element) {
  const tag = plain(element).localName;
  if (tag === 'script') return /json/i.test(element.getAttribute('type') ?? '');
  if (tag === 'title') return element instanceof SVGElement;
  if (!SHAPE_TAGS.has(tag)) return !UNREAD_TAGS.has(tag);
  return listeners.has(element) || element.matches('[role], [aria-label], [tabindex], [onclick], :has(title)');
}

/** @param {Element} element */
function attributesOf(element) {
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

/** @param {string} value */
function shortened(value) {
  return value.slice(0, value.startsWith('data:') ? 40 : MAX_ATTRIBUTE);
}

/**
 * @param {Element} element
 * @param {string[]} attributes
 */
function scopeOf(element, attributes) {
  const root = attributes.length ? element.getRootNode() : document;
  return root instanceof ShadowRoot ? entryOf(root.host).id : 0;
}

/** @param {Element} element */
function valueOf(element) {
  if (element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement) {
    return element.hasAttribute('href') ? shortened(element.href) : undefined;
  }
  if (element instanceof HTMLInputElement) {
    if (passwords.has(element)) return undefined;
    return element.files ? Array.from(element.files, (file) => file.name).join(', ') : element.value;
  }
  if (element instanceof HTMLImageElement) return shortened(element.currentSrc || element.src);
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLScriptElement) return element.text;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (element instanceof SVGAElement) return URL.parse(element.href.baseVal, document.baseURI)?.href;
  return undefined;
}

/**
 * @param {EventTarget | null} element
 * @returns {element is HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement}
 */
export function isField(element) {
  return element instanceof HTMLInputElement || element instanceof HTMLSelectElement || element instanceof HTMLTextAreaElement;
}

/** @param {Element} element */
function problemOf(element) {
  return isField(element) && element.matches(':user-invalid') ? element.validationMessage : undefined;
}

/**
 * All of a field that can change with no mutation to show for it.
 * @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} field
 */
export function fieldState(field) {
  const chosen = field instanceof HTMLSelectElement ? Array.from(field.selectedOptions, ({ index }) => index) : [];
  const ticks = field instanceof HTMLInputElement ? [field.checked, field.indeterminate] : [];
  return [field.value, chosen, ticks, problemOf(field)].join('\n');
}
