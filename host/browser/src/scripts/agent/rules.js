// Narrows down which elements a kind of style rule may apply to, since reading the style of every element's
// pseudo-elements would cost as much as the rest of a capture.

import { plain } from './tree.js';

/** @typedef {{selectors: string[], isOpaque: boolean}} Matches */

const PSEUDO_ELEMENT = /(^|[\s>+~,(])?::(?:before|after|marker)\b/g;
/** A sheet of no more rules is cheap to read again. */
const FEW_RULES = 20;
/** For more elements, one search of the tree is quicker than matching each. */
const FEW_ELEMENTS = 300;

/** The rules that apply under one root. */
class RootRules {
  /** @type {Set<Element> | undefined} */
  #matching;
  #asked = 0;

  /**
   * @param {Document | ShadowRoot} root
   * @param {string} selector For the elements that the rules style, themselves or by a pseudo-element.
   * @param {boolean} isOpaque Whether a sheet from another origin could not be read, and so may apply to any.
   */
  constructor(root, selector, isOpaque) {
    this.root = root;
    this.selector = selector;
    this.isOpaque = isOpaque;
  }

  /** @param {Element} element */
  applyTo(element) {
    if (++this.#asked <= FEW_ELEMENTS) return plain(element).matches(this.selector);
    return (this.#matching ??= new Set(this.root.querySelectorAll(this.selector))).has(element);
  }
}

/** Finds the style rules that declare something. */
export class RuleIndex {
  /** @type {WeakMap<CSSStyleSheet, Matches & {length: number}>} */
  #bySheet = new WeakMap();
  /** @type {Map<Node, RootRules>} */
  #byRoot = new Map();
  #declares;
  #always;
  #subject;

  /**
   * @param {(style: CSSStyleDeclaration, rule: CSSStyleRule) => boolean} declares
   * @param {string} always A selector for what the browser's own sheet or a `style` attribute may declare it for.
   * @param {(selector: string) => string} subject Makes the selector for the elements to find of that of a rule.
   */
  constructor(declares, always, subject = (selector) => selector) {
    this.#subject = subject;
    this.#declares = declares;
    this.#always = always;
  }

  /**
   * The rules of the sheets of a document or a shadow root.
   * @param {Document | ShadowRoot} root
   */
  of(root) {
    let found = this.#byRoot.get(root);
    if (!found) {
      const sheets = [...root.styleSheets, ...root.adoptedStyleSheets].map((sheet) => this.#inSheet(sheet));
      // Within `:is()`, a selector that has become invalid does not spoil the others.
      const selector = `:is(${[this.#always, ...new Set(sheets.flatMap(({ selectors }) => selectors))]})`;
      this.#byRoot.set(
        root,
        (found = new RootRules(
          root,
          selector,
          sheets.some(({ isOpaque }) => isOpaque),
        )),
      );
    }
    return found;
  }

  /** Looks again at which sheets there are. One that has as many rules as before is not read again. */
  refresh() {
    this.#byRoot.clear();
  }

  /**
   * @param {CSSStyleSheet} sheet
   * @returns {Matches}
   */
  #inSheet(sheet) {
    const rules = readableRules(sheet);
    if (!rules) return { selectors: [], isOpaque: true };
    const known = this.#bySheet.get(sheet);
    // A script may replace all the rules of a sheet that it made.
    if (known?.length === rules.length && (sheet.ownerNode || rules.length > FEW_RULES)) return known;
    const matches = { selectors: [], isOpaque: false, length: rules.length };
    if (this.#collect(rules, '*', matches)) this.#bySheet.set(sheet, matches);
    return matches;
  }

  /**
   * Adds to `matches`, and says whether every imported sheet has loaded.
   * @param {CSSRuleList} rules
   * @param {string} outer The selector of the rule that they are nested in.
   * @param {Matches} matches
   * @returns {boolean}
   */
  #collect(rules, outer, matches) {
    let isLoaded = true;
    for (let index = 0, { length } = rules; index < length; index++) {
      const rule = /** @type {CSSStyleRule} */ (rules[index]);
      if (rule instanceof CSSImportRule) {
        const imported = rule.styleSheet && readableRules(rule.styleSheet);
        isLoaded = Boolean(rule.styleSheet) && (!imported || this.#collect(imported, outer, matches)) && isLoaded;
        matches.isOpaque ||= !imported;
        continue;
      }
      const [declares, nested] = [rule.style && this.#declares(rule.style, rule), rule.cssRules];
      if (!declares && !nested?.length) continue;
      const selector = rule.selectorText ? originating(rule.selectorText, outer) : outer;
      if (declares) matches.selectors.push(this.#subject(selector));
      if (nested?.length) this.#collect(nested, selector, matches);
    }
    return isLoaded;
  }
}

/** @param {CSSStyleSheet} sheet */
function readableRules(sheet) {
  try {
    return sheet.cssRules;
  } catch {
    return undefined;
  }
}

/**
 * A selector for the elements that `selector` styles, or whose pseudo-elements it does.
 * @param {string} selector
 * @param {string} outer
 */
function originating(selector, outer) {
  const own = selector.replace(PSEUDO_ELEMENT, (_, start) => (start === undefined ? '' : `${start}*`));
  return own.replace(/(?<!\\)(?:&|:scope\b)/g, () => `:is(${outer})`);
}
