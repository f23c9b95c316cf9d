// What the glue needs to know of the engine that jco compiles into a plugin.

/**
 * Logs the frames that are the plugin's own, by their place in its source.
 * @param {unknown} thrown
 */
export function explain(thrown) {
  /** @type {(string | null)[]} */
  const places = Reflect.get(globalThis, 'kashsearchPlaces');
  const stack = (thrown instanceof Error && thrown.stack) || '';
  for (const [, name, line] of stack.matchAll(/^(.*)@.*entry\.js:(\d+):\d+$/gm)) {
    const place = places[Number(line) - 1];
    if (place) console.error(name ? `${place}, in ${name}` : place);
  }
  return String(thrown);
}
