// Reads how an element looks: its box, and the flags that its style and state give it.

import { lacksContrast } from './contrast.js';
import { FLAGS } from './host.js';
import { showsOnHover } from './hover.js';
import { checkPassword, masksText, tellPassword } from './passwords.js';
import { areaBox, imageOf, withStroke } from './shapes.js';
import { plain } from './tree.js';

/** @import {Entry} from './entries.js' */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{flags: number, box?: Box, style?: CSSStyleDeclaration, isDrawn?: boolean}} Look */

/** @type {WeakSet<Element>} */
export const listeners = new WeakSet();

/** For elements that are not rendered, whose style is not worth computing. */
const BLOCK_TAG = /^(?:div|p|li|[uod]l|d[td]|h[1-6]|t[rdh]|table|section|article|header|footer|nav|form|option|pre)$/;
const INLINE_BOX_TAGS = new Set(['img', 'svg', 'iframe', 'canvas', 'video']);
export const DRAWN = { opacityProperty: true, visibilityProperty: true };
const styleOf = getComputedStyle;
const SHUT_CLIP = /^rect\([01]px, [01]px, [01]px, [01]px\)|^inset\((?:50|100)%\)/;

/**
 * @param {Entry} entry
 * @param {boolean} isHidden Whether an ancestor keeps it from being rendered.
 * @returns {Look}
 */
export function lookOf({ element, tag }, isHidden) {
  const own = plain(element);
  const style = isHidden ? undefined : styleOf(element);
  const display = style?.display ?? 'none';
  let flags = stateFlags(element, tag, style);
  const mapped = style && (tag === 'map' || tag === 'area') && lookOfMapped(element, flags, style);
  if (mapped) return mapped;
  // One question settles for most elements what would take three styles to read.
  const isDrawn = display !== 'none' && own.checkVisibility(DRAWN);
  if (!style || display === 'none' || (!isDrawn && display !== 'contents' && !own.checkVisibility())) {
    if (style && showsOnHover(element)) flags |= FLAGS.SHOWS_ON_HOVER;
    return { flags: flags | FLAGS.UNRENDERED | (BLOCK_TAG.test(tag) ? FLAGS.BLOCK : 0) };
  }
  if (!isDrawn && style.visibility !== 'visible') flags |= FLAGS.INVISIBLE;
  if (style.cursor === 'pointer') flags |= FLAGS.POINTER;
  if (display === 'contents') return { flags: flags | FLAGS.BOXLESS, style };

  flags |= flowFlags(tag, display);
  if (!isDrawn && Number(style.opacity) === 0) flags |= FLAGS.TRANSPARENT;
  flags |= positionFlags(style) | (display === 'inline' ? 0 : overflowFlags(element, style));
  const box = isFrame(tag) ? contentBox(element) : withStroke(element, own.getBoundingClientRect());
  const isParked = flags & FLAGS.POSITIONED && box.x + box.width < -scrollX;
  if ((!isDrawn || isParked) && showsOnHover(element)) flags |= FLAGS.SHOWS_ON_HOVER;
  return { flags, style, isDrawn, box };
}

/**
 * A map and its areas are drawn by their image, whatever their own style says.
 * @param {Element} element
 * @param {number} flags
 * @param {CSSStyleDeclaration} style
 * @returns {Look | undefined}
 */
function lookOfMapped(element, flags, style) {
  if (!(element instanceof HTMLAreaElement)) return imageOf(element) && { flags: flags | FLAGS.BOXLESS, style };
  const box = areaBox(element);
  return box && { flags: flags | FLAGS.INLINE_BOX, style, box };
}

/**
 * How an element stands among the text around it.
 * @param {string} tag
 * @param {string} display
 */
function flowFlags(tag, display) {
  if (display === 'inline') return INLINE_BOX_TAGS.has(tag) ? FLAGS.INLINE_BOX : 0;
  if (display === 'block') return FLAGS.BLOCK;
  if (display.startsWith('ruby')) return 0;
  return display.startsWith('inline') || display === 'math' ? FLAGS.INLINE_BOX : FLAGS.BLOCK;
}

/** @param {string} tag */
export function isFrame(tag) {
  return tag === 'iframe' || tag === 'frame';
}

/**
 * The box within the border and padding, where a frame shows its document.
 * @param {Element} element
 * @returns {Box & {scale: number}}
 */
export function contentBox(element) {
  const [box, style] = [element.getBoundingClientRect(), getComputedStyle(element)];
  const scale = box.width / /** @type {HTMLElement} */ (element).offsetWidth || 1;
  const [left, top, right, bottom] = ['left', 'top', 'right', 'bottom'].map((side) => {
    const widths = [`border-${side}-width`, `padding-${side}`].map((name) => parseFloat(style.getPropertyValue(name)));
    return (widths[0] + widths[1]) * scale;
  });
  return { x: box.x + left, y: box.y + top, width: box.width - left - right, height: box.height - top - bottom, scale };
}

/** @param {CSSStyleDeclaration} style */
function positionFlags(style) {
  const { position } = style;
  if (position === 'static') return 0;
  if (position !== 'absolute' && position !== 'fixed') return FLAGS.POSITIONED;
  const isShut = SHUT_CLIP.test(style.getPropertyValue('clip')) || SHUT_CLIP.test(style.clipPath);
  return FLAGS.POSITIONED | (position === 'fixed' ? FLAGS.FIXED : FLAGS.ABSOLUTE) | (isShut ? FLAGS.TRANSPARENT : 0);
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function overflowFlags(element, style) {
  const { overflow } = style;
  if (overflow === 'visible' || lendsOverflowToWindow(element)) return 0;
  const [x, y = x] = overflow.split(' ');
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = plain(element);
  const scrolls =
    (/auto|scroll/.test(x) && scrollWidth > clientWidth + 1) ||
    (/auto|scroll/.test(y) && scrollHeight > clientHeight + 1);
  return (x === 'visible' ? 0 : FLAGS.CLIPS_X) | (y === 'visible' ? 0 : FLAGS.CLIPS_Y) | (scrolls ? FLAGS.SCROLLS : 0);
}

/** @param {Element} element */
function lendsOverflowToWindow(element) {
  const root = document.documentElement;
  return element === root || (element === document.body && getComputedStyle(root).overflow === 'visible');
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} [style]
 */
function stateFlags(element, tag, style) {
  let flags = listeners.has(element) ? FLAGS.LISTENS : 0;
  if (tag === 'input' || tag === 'textarea') {
    const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
    if (isField && checkPassword(element, style)) flags |= FLAGS.PASSWORD | (element.value ? FLAGS.FILLED : 0);
  }
  if (tag === 'input' && element instanceof HTMLInputElement) {
    flags |= (element.checked ? FLAGS.CHECKED : 0) | (element.indeterminate ? FLAGS.MIXED : 0);
  } else if (tag === 'option' && element instanceof HTMLOptionElement) {
    if (element.selected) flags |= FLAGS.CHECKED;
  } else if (tag === 'dialog') {
    return element.matches(':modal') ? flags | FLAGS.MODAL : flags;
  } else if (tag === 'body') {
    return document.designMode === 'on' ? flags | FLAGS.EDITABLE : flags;
  } else if (tag !== 'button' && tag !== 'select' && tag !== 'textarea') {
    return flags;
  }
  return element.matches(':disabled') ? flags | FLAGS.DISABLED : flags;
}

/**
 * The flags and the font size of an element that has text of its own.
 * @param {Entry} entry
 * @param {CSSStyleDeclaration} style
 * @param {number} boxFlags
 */
export function textLook(entry, style, boxFlags) {
  const fontSize = Math.min(Math.round(parseFloat(style.fontSize)) || 0, 999);
  let flags = Number(style.fontWeight) >= 600 ? FLAGS.BOLD : 0;
  if (style.whiteSpaceCollapse !== 'collapse') flags |= FLAGS.PREFORMATTED;
  // Unlike `text-decoration`, this tells of a line that an ancestor draws.
  if (style.getPropertyValue('-webkit-text-decorations-in-effect').includes('line-through')) flags |= FLAGS.STRUCK;
  const alignment = boxFlags & FLAGS.BLOCK ? '' : style.verticalAlign;
  flags |= alignment === 'super' ? FLAGS.RAISED : alignment === 'sub' ? FLAGS.LOWERED : 0;
  if (masksText(style)) {
    flags |= FLAGS.TEXTLESS;
    tellPassword(plain(entry.element).textContent?.trim() ?? '');
  }
  const isIndentedAway = boxFlags & (FLAGS.BLOCK | FLAGS.INLINE_BOX) && parseFloat(style.textIndent) < -500;
  if (fontSize < 3 || isIndentedAway || lacksContrast(entry, style)) flags |= FLAGS.TEXTLESS;
  return { flags, fontSize };
}
