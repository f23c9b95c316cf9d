// Finds text that has the colour of what lies behind it.

import { lineage, plain } from './tree.js';

/** @import {Entry} from './entries.js' */

const WHITE = 'rgb(255, 255, 255)';
const NO_COLOUR = /^rgba\(.*, 0\)$/;

/** The colour of the page's ordinary text. */
let ordinaryColour = '';
/**
 * The colour behind each container's children, as far as one walk has asked: for ordinary text, and for other text.
 * @type {Record<'ordinary' | 'other', Map<Entry, string>>}
 */
const grounds = { ordinary: new Map(), other: new Map() };

/** Forgets what was read of the page's colours. */
export function forgetColours() {
  ordinaryColour = '';
  for (const known of Object.values(grounds)) known.clear();
}

/**
 * The background of the nearest ancestor that has one. Nearly all text is of the ordinary colour, and for that no style
 * is read but of the body and of elements that are styled in their markup.
 * @param {Entry} entry
 * @param {string} color
 */
function groundOf(entry, color) {
  ordinaryColour ||= getComputedStyle(document.body ?? document.documentElement).color;
  const isOrdinary = color === ordinaryColour;
  const known = isOrdinary ? grounds.ordinary : grounds.other;
  const passed = [];
  let ground;
  for (let outer = entry.parent; outer && ground === undefined; outer = outer.parent) {
    ground = known.get(outer);
    if (ground !== undefined) break;
    passed.push(outer);
    const own = plain(outer.element);
    if (isOrdinary && outer.tag !== 'body' && !own.hasAttribute('style') && !own.hasAttribute('bgcolor')) continue;
    const { backgroundColor } = getComputedStyle(outer.element);
    if (!NO_COLOUR.test(backgroundColor)) ground = backgroundColor;
  }
  for (const outer of passed) known.set(outer, ground ?? '');
  return ground;
}

/**
 * Whether text is sure to vanish against its background. Where a picture could lie behind it, it is not.
 * @param {Entry} entry
 * @param {CSSStyleDeclaration} style
 */
export function lacksContrast(entry, style) {
  const [{ element }, { color }] = [entry, style];
  if (NO_COLOUR.test(color)) {
    const isPainted = (/** @type {Element} */ outer) => getComputedStyle(outer).backgroundClip.includes('text');
    return style.textShadow === 'none' && element instanceof HTMLElement && !lineage(element).some(isPainted);
  }
  if (color !== WHITE && color !== style.backgroundColor && color !== groundOf(entry, color)) return false;
  for (const outer of lineage(element)) {
    const behind = getComputedStyle(outer);
    const mayHavePicture = behind.backgroundImage !== 'none' || /grid/.test(behind.display);
    if (mayHavePicture || behind.position !== 'static' || outer instanceof SVGElement) return false;
    if (!NO_COLOUR.test(behind.backgroundColor)) return behind.backgroundColor === color && style.textShadow === 'none';
  }
  return window === top && style.colorScheme === 'normal' && style.textShadow === 'none';
}
