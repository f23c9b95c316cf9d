// Joins a plugin's `extract` and `resolve` to the exports in wit/plugin.wit.

/** @import * as host from './host.js' */
/** @import { Extract, Resolve } from './kashsearch.js' */

import { Page } from './kashsearch.js';

/** @param {{ extract?: Extract }} plugin */
export function extractor({ extract }) {
  if (!extract) throw new Error('plugin.toml has [extractor], so the plugin must export a function `extract`');
  return {
    /** @type {(page: host.Page, request: host.Extraction) => Promise<string>} */
    extract: (page, request) =>
      run(async () => JSON.stringify((await extract(new Page(page), { what: request.what() })) ?? null)),
  };
}

/** @param {{ resolve?: Resolve }} plugin */
export function stage({ resolve }) {
  if (!resolve) throw new Error('plugin.toml has [stage], so the plugin must export a function `resolve`');
  return {
    /** @type {(page: host.Page, request: host.Lookup) => Promise<{ node: number, confidence: number }[]>} */
    resolve: (page, request) =>
      run(async () => {
        const lookup = { verb: request.verb(), target: request.target(), qualifiers: request.qualifiers() };
        return Array.from(await resolve(new Page(page), lookup), ({ node, confidence }) => {
          // The bindings would turn anything else into node 0.
          if (node?.id === undefined) throw new TypeError('a candidate is { node, confidence }, with a Node as `node`');
          return { node: node.id, confidence: Number(confidence) };
        });
      }),
  };
}

/**
 * Turns whatever is thrown into the call's error, with the stack in the log.
 * @template T
 * @param {() => Promise<T>} call
 */
async function run(call) {
  try {
    return await call();
  } catch (error) {
    if (error instanceof Error) logStack(error);
    // The bindings take only a string for an error; any other value is a trap.
    throw String(error);
  }
}

/**
 * Logs the frames that are the plugin's own, by their place in its source.
 * @param {Error} error
 */
function logStack({ stack = '' }) {
  /** @type {(string | null)[]} */
  const places = Reflect.get(globalThis, 'kashsearchPlaces');
  for (const [, name, line] of stack.matchAll(/^(.*)@.*entry\.js:(\d+):\d+$/gm)) {
    const place = places[Number(line) - 1];
    if (place) console.error(name ? `${place}, in ${name}` : place);
  }
}
