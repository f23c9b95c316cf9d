// What the host provides.

/** @type {{FLAGS: Record<string, number>, MAX_ELEMENTS: number}} */
export const { FLAGS, MAX_ELEMENTS } = Reflect.get(globalThis, 'kashsearchSettings');

/**
 * Tells the host of something that cannot wait for the next capture.
 * @param {'changed' | 'missed' | 'unclicked' | {reading: string} | {glimpse: {element: number, text: string}}} news
 */
export function tell(news) {
  Reflect.get(globalThis, 'kashsearchTell')?.(JSON.stringify(news));
}
