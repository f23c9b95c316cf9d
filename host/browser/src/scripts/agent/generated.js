// Reads the text that style adds to an element: the `content` of its pseudo-elements, and its number in a list.

import { BULLET_STYLE, counterValues, forgetCounters, formatCounter, ordinalOf } from './counters.js';
import { masksText } from './passwords.js';
import { RuleIndex } from './rules.js';
import { lineage, plain, shadowOf } from './tree.js';

/** @import {Entry} from './entries.js' */
/** @typedef {{before?: string, after?: string, marker?: string}} Generated */

/** Letters, digits, and the signs that change what a text means. Bullets, arrows and separators only decorate it. */
const MEANINGFUL = /[\p{L}\p{N}\p{Sc}+\-−–±%‰°()"“”„‘’«»「」✓✔✗✘]/u;
const HAS_WORD = /[\p{L}\p{N}]/u;
const ICON_FONT = /icon|awesome|symbol|glyph|icomoon|fontello|dings/i;
const CSS_STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const CONTENT_PART = new RegExp(String.raw`${CSS_STRING}|([\w-]+)(?:\(((?:${CSS_STRING}|[^")])*)\))?|/`, 'gs');
const CONTENT_ARGUMENT = new RegExp(String.raw`${CSS_STRING}|[^\s,]+`, 'gs');
const PRESSABLE = 'a, button, summary, label, th, [role], [aria-expanded]';
const TOOLTIP_ATTRIBUTE = /tip|title|label|hint|balloon/;
/** These draw no pseudo-elements. */
const REPLACED_TAGS = new Set('img input select textarea br iframe video canvas option'.split(' '));
const PSEUDOS = /** @type {const} */ (['before', 'after']);

const contentRules = new RuleIndex((style) => mayBeText(style.content), 'q');
/**
 * For the sheets that cannot be read: whether they give text to elements of a kind, going by the first that was met.
 * @type {Map<string, boolean>}
 */
const probedKinds = new Map();
let probedSheets = 0;

/** Forgets what may have changed since the last capture. */
export function refreshGenerated() {
  contentRules.refresh();
  forgetCounters();
  if (probedSheets !== document.styleSheets.length) probedKinds.clear();
  probedSheets = document.styleSheets.length;
}

/**
 * @param {Entry} entry
 * @param {CSSStyleDeclaration} style
 * @param {string[]} attributes Its names and values in turn.
 * @returns {Generated | undefined}
 */
export function generatedOf(entry, style, attributes) {
  const { element, tag } = entry;
  const isStyled = mayHaveContent(entry, attributes);
  const marker = tag === 'li' ? markerOf(element, style, isStyled) : undefined;
  if (!isStyled) return marker ? { marker } : undefined;
  /** @type {Generated} */
  const generated = { marker };
  for (const side of PSEUDOS) {
    const pseudo = getComputedStyle(element, `::${side}`);
    const text = pseudoText(element, side, pseudo, style);
    if (text && tag === 'li' && side === 'before' && pseudo.content.includes('counter')) generated.marker = text.trim();
    else if (text) generated[side] = text;
  }
  return Object.values(generated).some(Boolean) ? generated : undefined;
}

/** @param {string} content */
function mayBeText(content) {
  if (!content) return false;
  const isText = (/** @type {RegExpExecArray} */ [part, name]) =>
    name ? /^(?:attr|var|counters?|(?:open|close)-quote)$/.test(name) : MEANINGFUL.test(unquoted(part));
  return [...content.matchAll(CONTENT_PART)].some(isText);
}

/**
 * @param {Entry} entry
 * @param {string[]} attributes
 */
function mayHaveContent({ element, tag, parent }, attributes) {
  if (REPLACED_TAGS.has(tag)) return false;
  const rules = contentRules.of(/** @type {Document | ShadowRoot} */ (plain(element).getRootNode()));
  if (rules.applyTo(element)) return true;
  const shadow = shadowOf(element);
  if (shadow && contentRules.of(shadow).selector.includes(':host')) return true;
  if (!rules.isOpaque) return false;
  let kind = `${parent && plain(parent.element).getAttribute('class')}>${tag}`;
  for (let index = 0; index < attributes.length; index += 2) {
    const name = attributes[index];
    kind += name === 'class' || name === 'id' ? `=${attributes[index + 1]}` : name;
  }
  let hasText = probedKinds.get(kind);
  if (hasText === undefined) {
    hasText = PSEUDOS.some((side) => mayBeText(getComputedStyle(element, `::${side}`).content));
    probedKinds.set(kind, hasText);
  }
  return hasText;
}

/**
 * @param {Element} item
 * @param {CSSStyleDeclaration} style
 * @param {boolean} isStyled
 */
function markerOf(item, style, isStyled) {
  const content = isStyled ? getComputedStyle(item, '::marker').content : 'normal';
  const type = style.listStyleType;
  if ((content === 'normal' && BULLET_STYLE.test(type)) || !style.display.includes('list-item')) return undefined;
  if (content === 'normal') return `${formatCounter(ordinalOf(item), type)}.`;
  const text = contentText(item, '::marker', content, style).trim();
  return HAS_WORD.test(text) ? text : undefined;
}

/**
 * What a person reads in a pseudo-element, with a space on the side where it stands apart from its element's text.
 * @param {Element} element
 * @param {'before' | 'after'} side
 * @param {CSSStyleDeclaration} pseudo
 * @param {CSSStyleDeclaration} style The element's own.
 */
function pseudoText(element, side, pseudo, style) {
  const { content } = pseudo;
  if (!mayBeText(content) || !isPseudoDrawn(pseudo)) return '';
  const text = contentText(element, `::${side}`, content, pseudo).replace(/\s+/g, ' ');
  const isOutOfFlow = pseudo.position === 'absolute' || pseudo.position === 'fixed';
  if (!MEANINGFUL.test(text) || isIconGlyph(text, pseudo) || isAside(element, text.trim(), isOutOfFlow, style))
    return '';
  const facing = side === 'before' ? 'right' : 'left';
  const spacing = ['margin', 'padding'].map((name) => parseFloat(pseudo.getPropertyValue(`${name}-${facing}`)));
  const isApart = isOutOfFlow || pseudo.display !== 'inline' || spacing[0] + spacing[1] > 2;
  if (!isApart) return text;
  return side === 'before' ? `${text} ` : ` ${text}`;
}

/** @param {CSSStyleDeclaration} pseudo */
function isPseudoDrawn(pseudo) {
  const isShut = pseudo.overflow !== 'visible' && [pseudo.width, pseudo.height].some((side) => parseFloat(side) <= 1);
  return (
    pseudo.display !== 'none' &&
    pseudo.visibility === 'visible' &&
    Number(pseudo.opacity) > 0 &&
    parseFloat(pseudo.fontSize) >= 3 &&
    !/^rgba\(.*, 0\)$/.test(pseudo.color) &&
    !pseudo.transform.startsWith('matrix(0, 0, 0, 0') &&
    pseudo.scale !== '0' &&
    !(parseFloat(pseudo.left) < -999 || parseFloat(pseudo.textIndent) < -500) &&
    !masksText(pseudo) &&
    !isShut
  );
}

/**
 * Icon fonts draw pictures for ligatures such as `chevron_right`, and old ones for single letters.
 * @param {string} text
 * @param {CSSStyleDeclaration} pseudo
 */
function isIconGlyph(text, { fontFamily }) {
  const isLoneFont = !fontFamily.includes(',') && !/^(?:serif|sans-serif|monospace|system-ui)$/.test(fontFamily);
  const isOwnFont = () => fontFamily !== getComputedStyle(document.body ?? document.documentElement).fontFamily;
  return ICON_FONT.test(fontFamily.split(',')[0]) || (text.trim().length === 1 && isLoneFont && isOwnFont());
}

/**
 * Whether generated text is no part of what its element says.
 * @param {Element} element
 * @param {string} text
 * @param {boolean} isOutOfFlow
 * @param {CSSStyleDeclaration} style
 */
function isAside(element, text, isOutOfFlow, style) {
  const own = plain(element);
  // An editor's placeholder must not pass for its value.
  if (own instanceof HTMLElement && own.isContentEditable) return true;
  const ownText = own.textContent.trim();
  if (!HAS_WORD.test(text)) {
    // On a control, a plus or a minus is the icon for opening it, unless it is all there is or signs a number.
    const control = /^[+\-−–]$/.test(text) ? own.closest(PRESSABLE) : null;
    const isOpener = control && !/^(?:row|cell|gridcell|main|list|listitem|table)$/.test(control.role ?? '');
    return Boolean(isOpener && /\p{L}/u.test(control.textContent) && !/^\p{Sc}?\d/u.test(ownText));
  }
  const isLineNumber = /^\d+\W?$/.test(text) && Boolean(own.closest('pre, code'));
  const isFromAttribute = [...own.attributes].some(({ name, value }) => TOOLTIP_ATTRIBUTE.test(name) && value === text);
  // A narrow table repeats the name of the column in each cell.
  const isColumnName = own.localName === 'td' && style.display !== 'table-cell';
  return text === ownText || isLineNumber || (isFromAttribute && (isOutOfFlow || isColumnName));
}

/**
 * The text of a computed `content`, in which `attr()` and `var()` have been replaced already.
 * @param {Element} element
 * @param {string} pseudo
 * @param {string} content
 * @param {CSSStyleDeclaration} style
 */
function contentText(element, pseudo, content, style) {
  let text = '';
  for (const [part, name, list = ''] of content.matchAll(CONTENT_PART)) {
    // What follows a slash describes the content to screen readers.
    if (part === '/') break;
    const [counter = '', ...rest] = list.match(CONTENT_ARGUMENT) ?? [];
    if (!name) text += unquoted(part);
    else if (name === 'open-quote' || name === 'close-quote') text += quoteMark(element, style, name === 'open-quote');
    else if (name === 'counter' || name === 'counters') {
      const separator = name === 'counters' ? unquoted(rest.shift() ?? '') : undefined;
      const numbers = counterValues(element, pseudo, counter).map((value) =>
        formatCounter(value, rest[0] ?? 'decimal'),
      );
      text += separator === undefined ? (numbers.at(-1) ?? '') : numbers.join(separator);
    }
  }
  return text;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {boolean} opens
 */
function quoteMark(element, { quotes }, opens) {
  const marks = quotes === 'auto' ? [...'“”‘’'] : (quotes.match(CONTENT_ARGUMENT) ?? []).map(unquoted);
  const depth = lineage(element)
    .slice(1)
    .filter((outer) => plain(outer).localName === 'q').length;
  return marks[Math.min(depth * 2, marks.length - 2) + Number(!opens)] ?? '';
}

/** @param {string} string A CSS string, with its quotes. */
function unquoted(string) {
  const unescape = (/** @type {string} */ _, /** @type {string} */ hex, /** @type {string} */ character) =>
    hex ? String.fromCodePoint(parseInt(hex, 16)) : character;
  return string.slice(1, -1).replace(/\\(?:([\da-f]{1,6}) ?|(.))/gis, unescape);
}
