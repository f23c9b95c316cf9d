// The three tools, each doing a job in the quickest way that leaves an agent knowing the result.

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { agentBrowser, kashsearch, overStdio, playwright, surroundings } from '../lib/clients.js';

/**
 * @typedef {object} Tool
 * @property {(url: string) => Promise<string>} open Opens a page, and gives what the tool replies.
 * @property {(url: string) => Promise<string>} view Opens a page, and gives the text from which an agent knows it.
 * @property {() => Promise<string>} click Clicks Add.
 * @property {(selector: string, keys: string) => Promise<unknown>} type Types into a field, key by key.
 * @property {() => Promise<unknown>} close
 * @property {number} [pid] Its server.
 */

/** @param {import('../lib/clients.js').Program} program */
async function mcpServer(program) {
  const { call, close, pid } = await overStdio(program);
  /** @type {(tool: string, input?: Record<string, unknown>) => Promise<string>} */
  const text = async (tool, input) => {
    const reply = await call(tool, input);
    if (reply.isError) throw new Error(`${tool} failed: ${reply.text}`);
    return reply.text;
  };
  return { text, close, pid };
}

/** @type {Record<string, () => Promise<Tool>>} */
export const TOOLS = {
  async KashSearch() {
    const { text, close, pid } = await mcpServer(kashsearch);
    const open = (/** @type {string} */ url) => text('navigate', { url });
    const click = async () => {
      const reply = await text('act', { intent: 'click Add' });
      if (!/Count [1-9]/.test(reply)) throw new Error(`the reply lacks the new count: ${reply}`);
      return reply;
    };
    /** @type {Tool['type']} */
    const type = async (selector, keys) => {
      await text('inject', { js: `document.querySelector(${JSON.stringify(selector)}).focus()` });
      return text('act', { intent: 'type {{keys}}', values: { keys } });
    };
    return { open, view: open, click, type, close, pid };
  },

  async 'Playwright MCP'() {
    const { text, close } = await mcpServer(playwright);
    const open = (/** @type {string} */ url) => text('browser_navigate', { url });
    const view = (/** @type {string} */ url) => open(url).then(() => text('browser_snapshot'));
    /** @type {Tool['type']} */
    const type = (target, keys) => text('browser_type', { target, text: keys, slowly: true });
    return { open, view, click: () => text('browser_click', { target: '#add' }), type, close };
  },

  async 'agent-browser'() {
    const { cwd, env } = surroundings();
    const { command, env: settings } = agentBrowser(cwd);
    const options = { cwd, env: { ...env, ...settings, AGENT_BROWSER_IDLE_TIMEOUT_MS: '120000' }, maxBuffer: 1 << 28 };
    /** @type {(...args: string[]) => Promise<string>} */
    const run = async (...args) => (await promisify(execFile)(command, args, options)).stdout;
    const snapshot = () => run('snapshot', '-i');
    const open = (/** @type {string} */ url) => run('open', url).then(snapshot);
    /** @type {Tool['type']} */
    const type = (selector, keys) => run('type', selector, keys).then(snapshot);
    return { open, view: open, click: () => run('click', '#add').then(snapshot), type, close: () => run('close') };
  },
};
