// Finds the elements that a style rule shows while the pointer rests on an element around them.

import { RuleIndex } from './rules.js';
import { plain } from './tree.js';

/** A compound with `:hover` that is not the last of its selector. */
const HOVERED_ANCESTOR = /(?<!\\):hover[^\s>,]*[\s>]+[^\s,]/;
/** Splits a list of selectors at the commas that are outside all brackets. */
const SELECTOR = /(?:[^,(]|\((?:[^()]|\([^()]*\))*\))+/g;

const hoverRules = new RuleIndex(
  // The browser writes a selector out anew each time, which costs more than reading declarations.
  (style, rule) => reveals(style) && HOVERED_ANCESTOR.test(rule.selectorText ?? ''),
  ':not(*)',
  (list) =>
    String(list.match(SELECTOR)?.filter((selector) => HOVERED_ANCESTOR.test(selector))).replace(
      /(?<!\\):hover/g,
      ':is(*)',
    ),
);

/** @param {CSSStyleDeclaration} style */
function reveals({ opacity, visibility, display, position }) {
  return Number(opacity) > 0 || visibility === 'visible' || !['', 'none'].includes(display) || position === 'static';
}

/** Forgets which sheets there were at the last capture. */
export function refreshHoverRules() {
  hoverRules.refresh();
}

/** @param {Element} element One that is out of sight. */
export function showsOnHover(element) {
  const root = plain(element).getRootNode();
  return (root instanceof Document || root instanceof ShadowRoot) && hoverRules.of(root).applyTo(element);
}
