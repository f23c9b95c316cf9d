// Blacks out what shows a secret while a picture is taken, without a change to the document that the page could observe.

import { elementOf } from './entries.js';
import { nextFrame } from './idle.js';
import { childrenOf, isText, parentOf, plain } from './tree.js';

const CONCEALED = 'kashsearch-concealed';
const BLACK_TEXT = `::highlight(${CONCEALED}) { color: transparent !important; background: #000 !important; text-shadow: none !important }`;
const BLACK_BOX = { filter: 'brightness(0)', backgroundColor: '#000', color: 'transparent' };

/** @type {(() => void)[]} */
const undoConcealing = [];

/**
 * @param {number[]} texts Elements whose own text is blacked out.
 * @param {number[]} boxes Elements that are blacked out whole.
 */
export async function conceal(texts, boxes) {
  const [sheet, highlight] = [new CSSStyleSheet(), new Highlight()];
  sheet.replaceSync(BLACK_TEXT);
  highlight.priority = 2 ** 31 - 1;
  /** @type {Set<Document | ShadowRoot>} */
  const roots = new Set();
  for (const element of texts.flatMap((id) => elementOf(id) ?? [])) {
    const nodes = [...childrenOf(element)].filter(isText);
    // Generated text and the text of a drawing take no highlight.
    if (!nodes.length || hasGeneratedText(element) || !(element instanceof HTMLElement)) blackOut(element);
    for (const node of nodes) {
      const range = new Range();
      range.selectNodeContents(node);
      highlight.add(range);
      for (const owner of [node, parentOf(node) ?? node])
        roots.add(/** @type {Document} */ (plain(owner).getRootNode()));
    }
  }
  for (const root of roots) {
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    undoConcealing.push(() => (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet)));
  }
  CSS.highlights.set(CONCEALED, highlight);
  boxes.flatMap((id) => elementOf(id) ?? []).forEach(blackOut);
  // A frame in another process is pictured as it last drew itself.
  await nextFrame();
  await nextFrame();
}

/** @param {Element} element */
function hasGeneratedText(element) {
  return ['::before', '::after'].some((part) => /".*\w.*"|attr\(/.test(getComputedStyle(element, part).content));
}

/** @param {Element} element */
function blackOut(element) {
  // Glyphs have no box to fill, so they are left out.
  const look = element instanceof SVGElement ? { opacity: 0 } : BLACK_BOX;
  const animation = plain(element).animate([look, look], { fill: 'both' });
  undoConcealing.push(() => animation.cancel());
}

export function reveal() {
  CSS.highlights.delete(CONCEALED);
  for (const undo of undoConcealing.splice(0)) undo();
}
