// Notices when a script edits a style sheet, which no mutation observer hears of.

import { apply, channel, watchSetter, wrap, wrapAccessor } from './wrap.js';

/** A script that goes through more rules than this is only reading them. */
const MAX_LENT_STYLES = 500;

let areSheetsEdited = false;
/**
 * The declarations of the rules that a script has got hold of, each with its text when the agent last asked. They can
 * be edited through hundreds of properties, so they are compared instead of hooked.
 * @type {Map<CSSStyleDeclaration, string>}
 */
const lentStyles = new Map();

function noteEdit() {
  areSheetsEdited = true;
}

for (const { prototype } of [CSSStyleSheet, CSSGroupingRule, CSSStyleRule, MediaList]) {
  for (const name of 'replace replaceSync insertRule deleteRule addRule removeRule appendMedium deleteMedium'.split(
    ' ',
  )) {
    if (!Object.hasOwn(prototype, name)) continue;
    wrap(prototype, name, (original, self, args) => {
      noteEdit();
      return apply(original, self, args);
    });
  }
}
for (const { prototype } of [StyleSheet, HTMLStyleElement]) watchSetter(prototype, 'disabled', noteEdit);
watchSetter(CSSStyleRule.prototype, 'selectorText', noteEdit);
watchSetter(CSSStyleRule.prototype, 'style', noteEdit);
watchSetter(MediaList.prototype, 'mediaText', noteEdit);

wrapAccessor(CSSStyleRule.prototype, 'style', 'get', (original, rule, args) => {
  const style = apply(original, rule, args);
  if (lentStyles.has(style)) return style;
  if (lentStyles.size >= MAX_LENT_STYLES) {
    // An edit to one of those that are let go would pass unseen.
    noteEdit();
    lentStyles.clear();
  }
  lentStyles.set(style, style.cssText);
  return style;
});

// The agent asks whether any sheet has been edited since it last asked.
channel.addEventListener('kashsearch:sheets', (event) => {
  for (const [style, text] of lentStyles) {
    if (style.cssText !== text) noteEdit();
    lentStyles.set(style, style.cssText);
  }
  if (areSheetsEdited) event.preventDefault();
  areSheetsEdited = false;
});
