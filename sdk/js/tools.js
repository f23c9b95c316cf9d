// The tools as plain functions, for scripts and actions. One that fails throws a Fault.

/** @import * as host from './host.js' */

import { ask } from './kashsearch.js';

/**
 * @typedef {ReturnType<typeof toolsOf>} Tools
 * @typedef {Record<string, unknown>} Values What each `{{name}}` stands for. None is ever read as a command.
 * @typedef {{ status: number, url: string, headers: Record<string, string>, body: string }} Response
 */

/** @param {host.Tools} tools */
export function toolsOf(tools) {
  /** @type {(tool: string, input: object) => any} */
  const call = (tool, input) => JSON.parse(ask(() => tools.call(tool, JSON.stringify(input))));
  return {
    /**
     * Opens an address, which may be relative to the open page, and gives the view.
     * @type {(url: string) => string}
     */
    navigate: (url) => call('navigate', { url }),

    /**
     * Carries out an intent, and gives what changed.
     * @type {(intent: string, values?: Values, options?: { show?: string }) => string}
     */
    act: (intent, values, options) => call('act', { intent, values, ...options }),

    /**
     * Answers a question. One that has no sure answer throws, with the kind `no_answer`.
     * @type {(question: string) => string}
     */
    query: (question) => call('query', { question }),

    /**
     * Whether a condition holds.
     * @type {(condition: string, values?: Values) => boolean}
     */
    assert: (condition, values) => call('assert', { condition, values }),

    /**
     * Waits until a condition holds, and gives what changed. A number alone is the timeout, in milliseconds.
     * @type {(condition: string, options?: number | { timeout?: number, values?: Values }) => string}
     */
    watch: (condition, options) =>
      call('watch', { condition, ...(typeof options === 'number' ? { timeout: options } : options) }),

    /**
     * All of the data, however long.
     * @type {(what: string, options?: { skip?: number, limit?: number, next?: string }) => any}
     */
    extract: (what, options) => call('extract', { what, ...options }),

    /**
     * Finds text, and gives the view around it.
     * @type {(keyword: string, options?: { skip?: number, url?: string }) => string}
     */
    find: (keyword, options) => call('find', { keyword, ...options }),

    /**
     * The view of a region, or of the page.
     * @type {(region?: string) => string}
     */
    view: (region) => call('view', { region }),

    /**
     * Goes back, and gives the view.
     * @type {() => string}
     */
    back: () => call('back', {}),

    /**
     * Sends a request as the open page would, with its cookies. An error status is a response like any other.
     * @type {(url: string, options?: { method?: string, headers?: Record<string, string>, body?: string }) => Response}
     */
    request(url, { method = 'GET', headers = {}, body } = {}) {
      if (body !== undefined && typeof body !== 'string') throw new TypeError('a body is text; use JSON.stringify');
      /** @type {[string, string][]} */
      const pairs = Object.entries(headers).map(([name, value]) => [name, String(value)]);
      const response = ask(() => tools.request(method, String(url), pairs, body));
      return { ...response, headers: Object.fromEntries(response.headers) };
    },
  };
}
