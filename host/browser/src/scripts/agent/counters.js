// Works out the numbers of list items and CSS counters, which the browser draws but does not tell.

import { RuleIndex } from './rules.js';
import { childrenOf, lineage, parentOf, plain } from './tree.js';

/** @typedef {Map<string, number[]>} Counters The values of each counter, from the outermost. */
/** @typedef {{value: number, scope: Element}} Counter */

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const LATIN = 'abcdefghijklmnopqrstuvwxyz';
/** @type {Record<string, string>} */
const ALPHABETS = { alpha: LATIN, latin: LATIN, greek: 'αβγδεζηθικλμνξοπρστυφχψω' };
export const BULLET_STYLE = /^(?:none|disc|circle|square|disclosure-\w+|".*")$/;

const counterRules = new RuleIndex(
  (style) => Boolean(style.counterReset || style.counterIncrement || style.counterSet || /counter/.test(style.content)),
  '[style*="counter-"]',
);
/** @type {Map<Element, number>} */
const ordinals = new Map();
/** @type {Map<Node, Map<Element, Record<string, Counters>>>} */
const countersByRoot = new Map();

/** Forgets all numbers, since the page may have changed. */
export function forgetCounters() {
  ordinals.clear();
  countersByRoot.clear();
  counterRules.refresh();
}

/**
 * A number in a `list-style-type`. One that is not known here gives decimal digits.
 * @param {number} number
 * @param {string} style
 */
export function formatCounter(number, style) {
  if (BULLET_STYLE.test(style)) return '';
  if (style === 'decimal-leading-zero') return String(number).padStart(2, '0');
  const [, letterCase, system = ''] = /^(lower|upper)-(\w+)$/.exec(style) ?? [];
  let [text, rest] = ['', number];
  if (system === 'roman' && number < 4000) {
    for (const [letters, value] of ROMAN) for (; rest >= value; rest -= value) text += letters;
  } else if (Object.hasOwn(ALPHABETS, system)) {
    const letters = ALPHABETS[system];
    for (; rest-- > 0; rest = Math.floor(rest / letters.length)) text = letters[rest % letters.length] + text;
  }
  return (letterCase === 'upper' ? text.toUpperCase() : text) || String(number);
}

/**
 * The number of a list item.
 * @param {Element} item
 */
export function ordinalOf(item) {
  if (!ordinals.has(item)) numberItems(lineage(item).find(isList) ?? parentOf(item) ?? item);
  return ordinals.get(item) ?? 1;
}

/** @param {Element} element */
function isList(element) {
  return plain(element).matches('ol, ul, menu');
}

/** @param {Element} list */
function numberItems(list) {
  const items = itemsOf(list);
  const integer = (/** @type {Element} */ element, /** @type {string} */ name) => {
    const value = parseInt(plain(element).getAttribute(name) ?? '');
    return Number.isNaN(value) ? undefined : value;
  };
  const isReversed = list instanceof HTMLOListElement && list.reversed;
  let next = integer(list, 'start') ?? (isReversed ? items.length : 1);
  for (const item of items) {
    const ordinal = integer(item, 'value') ?? next;
    ordinals.set(item, ordinal);
    next = ordinal + (isReversed ? -1 : 1);
  }
}

/**
 * The items that a list draws, also through wrappers.
 * @param {Element} list
 * @returns {Element[]}
 */
function itemsOf(list) {
  return childrenOf(list).flatMap((child) => {
    if (!(child instanceof Element) || isList(child)) return [];
    const { display } = getComputedStyle(child);
    if (display.includes('list-item')) return [child];
    return display === 'none' || child instanceof HTMLLIElement ? [] : itemsOf(child);
  });
}

/**
 * The values of a counter at a pseudo-element, from the outermost.
 * @param {Element} element
 * @param {string} pseudo
 * @param {string} name
 */
export function counterValues(element, pseudo, name) {
  const root = /** @type {Document | ShadowRoot} */ (plain(element).getRootNode());
  if (!countersByRoot.has(root)) countersByRoot.set(root, countUnder(root));
  const values = countersByRoot.get(root)?.get(element)?.[pseudo]?.get(name);
  if (name !== 'list-item') return values?.length ? values : [0];
  return lineage(element)
    .filter((outer) => outer instanceof HTMLLIElement)
    .map(ordinalOf)
    .reverse();
}

/**
 * Runs the counters of a tree, and gives their values at each pseudo-element that shows one.
 * @param {Document | ShadowRoot} root
 */
function countUnder(root) {
  const { selector, isOpaque } = counterRules.of(root);
  /** @type {Map<string, Counter[]>} */
  const counters = new Map();
  /** @type {Map<Element, Record<string, Counters>>} */
  const shown = new Map();
  const visitPseudo = (/** @type {Element} */ element, /** @type {string} */ pseudo) => {
    const style = getComputedStyle(element, pseudo);
    const { content } = style;
    if (content === 'none' || content === 'normal' || style.display === 'none') return;
    count(counters, style, element, element);
    if (!content.includes('counter')) return;
    const values = new Map([...counters].map(([name, nested]) => [name, nested.map(({ value }) => value)]));
    shown.set(element, { ...shown.get(element), [pseudo]: values });
  };
  /** @type {Element[]} */
  const open = [];
  const closeUpTo = (/** @type {Element | null} */ next) => {
    for (let last; (last = open.at(-1)) && !plain(last).contains(next); open.pop()) visitPseudo(last, '::after');
  };
  for (const element of root.querySelectorAll(isOpaque ? '*' : selector)) {
    const style = getComputedStyle(element);
    if (!plain(element).checkVisibility() && style.display !== 'contents') continue;
    closeUpTo(element);
    count(counters, style, element, plain(element).parentElement ?? element);
    if (element instanceof HTMLLIElement) visitPseudo(element, '::marker');
    visitPseudo(element, '::before');
    open.push(element);
  }
  closeUpTo(null);
  return shown;
}

/**
 * Applies what the style of `element`, or of one of its pseudo-elements, does to counters.
 * @param {Map<string, Counter[]>} counters
 * @param {CSSStyleDeclaration} style
 * @param {Element} element
 * @param {Element} parent The parent of what has the style.
 */
function count(counters, style, element, parent) {
  for (const nested of counters.values()) {
    while (nested.length && !plain(nested[nested.length - 1].scope).contains(element)) nested.pop();
  }
  const apply = (/** @type {string} */ list, /** @type {(nested: Counter[], value: number) => void} */ change) => {
    for (const [, name, value] of list.matchAll(/(\S+) (-?\d+)/g)) {
      const nested = counters.get(name) ?? [];
      counters.set(name, nested);
      change(nested, Number(value));
    }
  };
  const innermost = (/** @type {Counter[]} */ nested) => {
    if (!nested.length) nested.push({ value: 0, scope: parent });
    return nested[nested.length - 1];
  };
  apply(style.counterReset, (nested, value) => {
    if (nested.at(-1)?.scope === parent) nested.pop();
    nested.push({ value, scope: parent });
  });
  apply(style.counterIncrement, (nested, step) => (innermost(nested).value += step));
  apply(style.counterSet, (nested, value) => (innermost(nested).value = value));
}
