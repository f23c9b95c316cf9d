// Items of trees and menus, whose boxes also hold the items under them.

import { roleOf } from './internals.js';
import { descendantsOf, isText, plain } from './tree.js';

const NESTING_ROLES = ['treeitem', 'menuitem'];
const BRANCH_ROLES = ['group', 'menu', ...NESTING_ROLES];
/** The text in these is the name of a glyph. */
const GLYPH = '[aria-hidden=true], [role=img], i, svg';
const LETTER = /[\p{L}\p{N}]/u;

/**
 * Whether `inner` is or holds the items under `item`, and so is no part of it.
 * @param {Element} inner
 * @param {Element} item
 */
export function isBranchOf(inner, item) {
  return NESTING_ROLES.includes(roleOf(item)) && BRANCH_ROLES.includes(roleOf(inner));
}

/**
 * The pieces of text that label an item; none for any other element.
 * @param {Element} item
 */
export function labelTexts(item) {
  if (!NESTING_ROLES.includes(roleOf(item))) return [];
  const isOwn = (/** @type {Element} */ inner) => !isBranchOf(inner, item) && !plain(inner).matches(GLYPH);
  return [...descendantsOf(item, isOwn)].filter((node) => isText(node) && LETTER.test(node.data));
}
