// Tells a press that reaches an element from one that something in it, or over it, would take.

import { PRESS_HANDLER, WORD, isField } from './content.js';
import { roleOf } from './internals.js';
import { isBranchOf } from './items.js';
import { listeners } from './look.js';
import { childrenOf, descendantsOf, isText, isWithin, lineage, plain } from './tree.js';

const ITEM_ROLES = 'option treeitem menuitem menuitemcheckbox menuitemradio'.split(' ');
const ROLES = [...'button link checkbox radio switch tab textbox combobox'.split(' '), ...ITEM_ROLES];
const CONTROL = `a[href], button, input, select, textarea, summary, ${ROLES.map((role) => `[role=${role}]`)}`;
const TICK = 'input[type=checkbox], input[type=radio], [role=checkbox], [role=radio]';
const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true]';
/** A picture with a larger area is content, not an icon. */
const MAX_ICON_AREA = 48 * 48;
/** An element that covers this share of another fills it. */
const FILLING = 0.9;

/**
 * Whether a press on `hit` is a press on `element`, and on no other control.
 * @param {Element} hit
 * @param {Element} element
 */
export function reaches(hit, element) {
  // The label of an inert field can still be hit. An inert box may only show the state of the item around it.
  if (isField(element) && !element.matches(TICK) && isInert(element)) return false;
  const line = lineage(hit);
  const isOwnPart = (/** @type {Element} */ inner) => {
    if (element instanceof HTMLLabelElement && inner === element.control) return true;
    if (isBranchOf(inner, element)) return false;
    if (isControl(inner)) return isSoleControl(inner, element);
    return !takesPresses(inner) || isAllOf(inner, element) || saysNameOf(inner, element);
  };
  const depth = line.indexOf(element);
  if (depth >= 0) return line.slice(0, depth).every(isOwnPart);

  const owner = line.find((outer) => isControl(outer) || outer instanceof HTMLLabelElement);
  if (owner instanceof HTMLLabelElement) return owner.control === element;
  if (owner && isWithin(element, hit) && isTickOf(element, owner)) return true;
  if (element instanceof HTMLLabelElement && owner) return owner === element.control;
  // Text, the input of a drop-down or the button in a link, that lets presses through to the control around it.
  if (isWithin(element, hit)) {
    const isPassedOver = getComputedStyle(element).pointerEvents === 'none';
    if (isField(element)) return isPassedOver && isDecorationOf(element, line);
    if (!isControl(element)) return isPassedOver;
    return owner !== undefined && (isPassedOver || isStretched(owner)) && isSoleControl(element, owner);
  }
  return isField(element) && (!owner || isWithin(element, owner)) && isDecorationOf(element, line);
}

/**
 * Whether the page has turned off all input to an element. A modal dialog escapes that, whatever is around it.
 * @param {Element} element
 */
export function isInert(element) {
  for (const outer of lineage(element)) {
    const own = plain(outer);
    if (own.hasAttribute('inert') || getComputedStyle(outer).getPropertyValue('interactivity') === 'inert') return true;
    if (own.matches('dialog:modal')) break;
  }
  return false;
}

/** @param {Element} element */
function isControl(element) {
  return plain(element).matches(CONTROL) || ROLES.includes(roleOf(element));
}

/**
 * Whether a control lays a box of its own over what it holds.
 * @param {Element} control
 */
function isStretched(control) {
  return ['::before', '::after'].some((part) => getComputedStyle(control, part).position === 'absolute');
}

/**
 * Whether `element` is a box, or the label of one, that only shows the state of `item` and leaves presses to it.
 * @param {Element} element
 * @param {Element} item
 */
function isTickOf(element, item) {
  const tick = element instanceof HTMLLabelElement ? element.control : element;
  if (!tick || !plain(tick).matches(TICK) || getComputedStyle(element).pointerEvents !== 'none') return false;
  return ITEM_ROLES.includes(roleOf(item)) && lineage(element).slice(1).find(isControl) === item;
}

/**
 * Whether an element that is no control by its markup does something of its own when it is pressed.
 * @param {Element} element
 */
function takesPresses(element) {
  if (listeners.has(element) || (element instanceof HTMLLabelElement && element.control)) return true;
  const attributes = plain(element).getAttributeNames();
  return attributes.some((name) => PRESS_HANDLER.test(name));
}

/** @param {Element} element */
function areaOf(element) {
  const { width, height } = plain(element).getBoundingClientRect();
  return width * height;
}

/**
 * Whether `inner` fills `outer` or holds all that it shows, as the span does that listens on behalf of a button.
 * @param {Element} inner
 * @param {Element} outer
 */
function isAllOf(inner, outer) {
  const around = lineage(inner);
  const hasWords = Boolean(wordsIn(inner));
  /** @type {(node: Node) => boolean} */
  const showsMore = (node) => {
    if (isText(node)) return WORD.test(node.data);
    if (node === inner || !(node instanceof Element) || isBranchOf(node, outer)) return false;
    if (!around.includes(node)) {
      if (!plain(node).checkVisibility() && getComputedStyle(node).display !== 'contents') return false;
      const isPicture = plain(node).matches('img, svg, canvas, video') && areaOf(node) > MAX_ICON_AREA;
      // Beside the words, an icon that listens is a lesser control, such as the arrow of a tree item.
      if (isPicture || (takesPresses(node) && !hasWords)) return true;
    }
    return childrenOf(node).some(showsMore);
  };
  return areaOf(inner) >= areaOf(outer) * FILLING || !showsMore(outer);
}

/**
 * Whether `inner` shows just the name that `outer` declares, whatever else that holds.
 * @param {Element} inner
 * @param {Element} outer
 */
function saysNameOf(inner, outer) {
  const own = plain(outer);
  const name = own.ariaLabelledByElements?.map(wordsIn).join('') || own.ariaLabel?.replace(/\s+/g, '');
  return Boolean(name) && wordsIn(inner) === name;
}

/**
 * All the text in an element, less its spacing.
 * @param {Element} element
 */
function wordsIn(element) {
  const texts = [...descendantsOf(element)].filter(isText);
  return texts.map(({ data }) => data.replace(/\s+/g, '')).join('');
}

/**
 * Whether `inner` is all there is to `outer`, less a submenu, as the link in a tab or the input in a combo box is.
 * @param {Element} inner
 * @param {Element} outer
 */
function isSoleControl(inner, outer) {
  const parts = [...descendantsOf(outer, (part) => part !== inner && !isBranchOf(part, outer))];
  const isWrapper = !parts.some((part) => isText(part) && WORD.test(part.data));
  const isEntry =
    isField(inner) && plain(outer).matches('[role=combobox], [role=checkbox], [role=radio], [role=switch]');
  const isRival = (/** @type {Node} */ part) =>
    part !== inner && part instanceof Element && isControl(part) && !isBranchOf(part, outer);
  return (isWrapper || isEntry) && !parts.some(isRival);
}

/**
 * Whether what was hit is drawn over a field by the widget around it: a placeholder, a tick or the chosen value.
 * @param {Element} field
 * @param {Element[]} line What was hit, and its ancestors.
 */
function isDecorationOf(field, line) {
  const widget = lineage(field)
    .slice(1, 4)
    .find((outer) => line.includes(outer));
  const isSnug = (/** @type {Element} */ part) => plain(part).clientHeight <= field.clientHeight * 2 + 40;
  // What is out of the flow may be far larger than the box that holds it.
  if (!widget || !line.slice(0, line.indexOf(widget) + 1).every(isSnug)) return false;
  // A small dialog is hit through its backdrop, wherever it stands itself.
  if (line.slice(0, line.indexOf(widget)).some((part) => plain(part).matches(DIALOG))) return false;
  const isOther = (/** @type {Element} */ other) => other !== field && other.checkVisibility();
  return ![...plain(widget).querySelectorAll('input, select, textarea')].some(isOther);
}
