// The roles and states that custom elements declare through `ElementInternals`, of which no attribute tells.

import { plain } from './tree.js';

/**
 * What each has declared, by the name of the attribute that would say the same.
 * @type {WeakMap<Element, Map<string, string>>}
 */
const declarations = new WeakMap();

/**
 * @param {Element} element
 * @param {string} name
 * @param {string | null} value
 * @returns {boolean} Whether that is news.
 */
export function declare(element, name, value) {
  const declared = declarations.get(element) ?? new Map();
  if ((declared.get(name) ?? null) === value) return false;
  declarations.set(element, declared);
  if (value === null) declared.delete(name);
  else declared.set(name, value);
  return true;
}

/**
 * The names and values of what an element has declared and none of its attributes overrides.
 * @param {Element} element
 */
export function declaredAttributes(element) {
  return [...(declarations.get(element) ?? [])].filter(([name]) => !element.hasAttribute(name));
}

/** @param {Element} element */
export function roleOf(element) {
  return plain(element).getAttribute('role') ?? declarations.get(element)?.get('role') ?? '';
}
