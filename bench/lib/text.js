// Counts and compares texts.

import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

/**
 * Tokens by o200k. A page may hold what looks like a special token, which counts as plain text.
 * @param {string} text
 */
export const tokens = (text) => countTokens(text, { disallowedSpecial: new Set() });

/**
 * @param {string} text
 * @returns {string[]}
 */
export const words = (text) => text.match(/[\p{L}\p{N}_]+/gu) ?? [];

/**
 * How many items two lists share, in any order. An item counts as often as both have it.
 * @param {string[]} first
 * @param {string[]} second
 */
export function overlap(first, second) {
  /** @type {Map<string, number>} */
  const left = new Map();
  for (const item of first) left.set(item, (left.get(item) ?? 0) + 1);
  let shared = 0;
  for (const item of second) {
    const count = left.get(item) ?? 0;
    if (count > 0) shared++;
    left.set(item, count - 1);
  }
  return shared;
}
