// What the host provides.

/** @type {{FLAGS: Record<string, number>, MAX_ELEMENTS: number}} */
export const { FLAGS, MAX_ELEMENTS } = Reflect.get(globalThis, 'kashsearchSettings');

/**
 * @typedef {'changed' | 'missed' | 'unclicked' | {reading: string} | {files: {name: string, size: number}[]}
 *   | {toast: {element: number, text: string}} | 'pressed' | {password: string}
 *   | {copied: Record<string, string>}} News
 */

/**
 * Tells the host of something that cannot wait for the next capture.
 * @param {News} news
 */
export function tell(news) {
  Reflect.get(globalThis, 'kashsearchTell')?.(JSON.stringify(news));
}
