// The three tools, each doing a job in the quickest way that leaves an agent knowing the result.

import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { chrome, kashsearch, overStdio, playwright, surroundings } from '../lib/clients.js';

/**
 * @typedef {object} Tool
 * @property {(url: string) => Promise<string>} open Opens a page, and gives what the tool replies.
 * @property {(url: string) => Promise<string>} view Opens a page, and gives the text from which an agent knows it.
 * @property {() => Promise<string>} click Clicks Add.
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
    return { open, view: open, click, close, pid };
  },

  async 'Playwright MCP'() {
    const { text, close } = await mcpServer(playwright);
    const open = (/** @type {string} */ url) => text('browser_navigate', { url });
    const view = (/** @type {string} */ url) => open(url).then(() => text('browser_snapshot'));
    return { open, view, click: () => text('browser_click', { target: '#add' }), close };
  },

  async 'agent-browser'() {
    const binary = `../node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`;
    const program = fileURLToPath(new URL(binary, import.meta.url));
    // Its install script, which is not run, would do this.
    fs.chmodSync(program, 0o755);
    const { cwd, env } = surroundings();
    const settings = {
      AGENT_BROWSER_EXECUTABLE_PATH: chrome,
      AGENT_BROWSER_SOCKET_DIR: cwd,
      AGENT_BROWSER_NO_VERSION_CHECK: '1',
      AGENT_BROWSER_IDLE_TIMEOUT_MS: '120000',
    };
    const options = { cwd, env: { ...env, ...settings }, maxBuffer: 1 << 28 };
    /** @type {(...args: string[]) => Promise<string>} */
    const run = async (...args) => (await promisify(execFile)(program, args, options)).stdout;
    const snapshot = () => run('snapshot', '-i');
    const open = (/** @type {string} */ url) => run('open', url).then(snapshot);
    return { open, view: open, click: () => run('click', '#add').then(snapshot), close: () => run('close') };
  },
};
