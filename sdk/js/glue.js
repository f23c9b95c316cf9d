// Joins a plugin's functions to the exports in wit/plugin.wit. Compiled and interpreted plugins both go through here.

/** @import * as host from './host.js' */
/** @import { Plugin } from './kashsearch.js' */

import { Page } from './kashsearch.js';

/**
 * @typedef {Omit<Plugin, 'name'>} Code A plugin's default export, or else its module.
 * @typedef {object} Runtime What differs between the engines.
 * @property {host.Settings} settings
 * @property {(thrown: unknown) => string} explain The call's error for whatever was thrown. It may also log.
 */

/** @type {(plugin: Code, runtime: Runtime) => { extract(page: host.Page, request: host.Extraction): Promise<string> }} */
export function extractor(plugin, runtime) {
  const extract = plugin.extract?.bind(plugin);
  if (!extract) throw new Error('plugin.toml has [extractor], so the plugin must export a function `extract`');
  return {
    extract: (page, request) =>
      guarded(runtime, async () => {
        const settings = JSON.parse(runtime.settings.all());
        return toJson(await extract(new Page(page), { what: request.what(), settings }));
      }),
  };
}

/** @type {(plugin: Code, runtime: Runtime) => { resolve(page: host.Page, request: host.Lookup): Promise<host.Candidate[]> }} */
export function stage(plugin, runtime) {
  const resolve = plugin.resolve?.bind(plugin);
  if (!resolve) throw new Error('plugin.toml has [stage], so the plugin must export a function `resolve`');
  return {
    resolve: (page, request) =>
      guarded(runtime, async () => {
        const settings = JSON.parse(runtime.settings.all());
        const lookup = { verb: request.verb(), target: request.target(), qualifiers: request.qualifiers(), settings };
        return Array.from((await resolve(new Page(page), lookup)) ?? [], ({ node, confidence }) => {
          // The bindings would turn anything else into node 0.
          if (node?.id === undefined) throw new TypeError('a candidate is { node, confidence }, with a Node as `node`');
          return { node: node.id, confidence: Number(confidence) };
        });
      }),
  };
}

/**
 * @param {Code} plugin
 * @param {Runtime} runtime
 * @param {import('./tools.js').Tools} tools
 * @returns {{ run(request: host.Invocation): Promise<string> }}
 */
export function action({ actions }, runtime, tools) {
  if (!actions) throw new Error('plugin.toml has [actions], so the plugin must export an object `actions`');
  return {
    run: (request) =>
      guarded(runtime, async () => {
        const [name, settings] = [request.action(), JSON.parse(runtime.settings.all())];
        if (!actions[name]?.run) throw new TypeError(`the plugin has no function actions.${name}.run`);
        return toJson(await actions[name].run(JSON.parse(request.values()), { ...tools, settings }));
      }),
  };
}

/**
 * A result as JSON. `JSON.stringify` would make an empty object of a set or a map, without a word.
 * @param {unknown} result
 */
export function toJson(result) {
  /** @type {(key: string, value: unknown) => unknown} */
  const plain = (_, value) => {
    if (value instanceof Promise) throw new TypeError('the result holds a promise; await it first');
    if (typeof value === 'string') return value.toWellFormed();
    return value instanceof Set ? [...value] : value instanceof Map ? Object.fromEntries(value) : value;
  };
  return JSON.stringify(result, plain) ?? 'null';
}

/**
 * Turns whatever is thrown into the call's error. The bindings take only a string for that; any other value is a trap.
 * @template T
 * @param {Pick<Runtime, 'explain'>} runtime
 * @param {() => Promise<T>} call
 */
export async function guarded({ explain }, call) {
  try {
    return await call();
  } catch (thrown) {
    throw explain(thrown);
  }
}
