// KashSearch and its peers, each started as its users start it. MCP servers are called through the official client.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import readline from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const BROWSERS = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser'];
const TOKEN = crypto.randomUUID();
const CALL_LIMIT = 180_000;

/**
 * @typedef {{text: string, isError: boolean, ms: number}} Reply
 * @typedef {object} Session
 * @property {(tool: string, input?: Record<string, unknown>) => Promise<Reply>} call
 * @property {() => Promise<void>} close
 * @typedef {{command: string, args: string[], portFlag: string}} Program
 */

/** The one browser that every tool drives. */
export const chrome =
  process.env.KASHSEARCH_CHROME ??
  BROWSERS.flatMap((name) => (process.env.PATH ?? '').split(path.delimiter).map((dir) => path.join(dir, name))).find(
    (file) => fs.existsSync(file),
  ) ??
  'chromium';

/** @type {Program} */
export const kashsearch = {
  command: path.resolve(process.env.KASHSEARCH_BIN ?? 'target/release/kashsearch'),
  args: ['serve', '--chrome', chrome],
  portFlag: '--http',
};

/** @type {Program} */
export const playwright = {
  command: process.execPath,
  args: [
    fileURLToPath(new URL('../node_modules/@playwright/mcp/cli.js', import.meta.url)),
    ...['--headless', '--isolated', '--executable-path', chrome, '--viewport-size', '1280x720'],
    // Its default of 5 s would count a busy machine as its failure.
    ...['--timeout-action', '60000'],
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ],
  portFlag: '--port',
};

/**
 * agent-browser's command line, its quickest and most compact form.
 * @param {string} home Where its background process keeps its socket.
 */
export function agentBrowser(home) {
  const binary = `../node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`;
  const command = fileURLToPath(new URL(binary, import.meta.url));
  // Its install script, which is not run, would do this.
  fs.chmodSync(command, 0o755);
  const env = {
    AGENT_BROWSER_EXECUTABLE_PATH: chrome,
    AGENT_BROWSER_SOCKET_DIR: home,
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
  };
  return { command, env };
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'bench-'));
process.on('exit', () => {
  try {
    fs.rmSync(scratch, { recursive: true, force: true });
  } catch {
    console.error(`A browser that is still ending keeps ${scratch} from being removed.`);
  }
});

/** A working directory and an environment that hold nothing of the user's. */
export function surroundings() {
  const cwd = fs.mkdtempSync(`${scratch}${path.sep}`);
  const env = { PATH: process.env.PATH ?? '', HOME: cwd, TMPDIR: cwd, KASHSEARCH_HTTP_TOKEN: TOKEN };
  return { cwd, env };
}

/**
 * @param {StdioClientTransport | StreamableHTTPClientTransport} transport
 * @returns {Promise<Session>}
 */
async function connect(transport) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport, { timeout: CALL_LIMIT });
  return {
    async call(name, input = {}) {
      const began = performance.now();
      const result = await client.callTool({ name, arguments: input }, undefined, { timeout: CALL_LIMIT });
      const parts = /** @type {{text?: string}[]} */ (result.content);
      const text = parts.flatMap((part) => part.text ?? []).join('\n');
      return { text, isError: result.isError === true, ms: performance.now() - began };
    },
    close: () => client.close(),
  };
}

/**
 * A server process with one session, on stdio.
 * @param {Program} program
 * @returns {Promise<Session & {pid: number}>}
 */
export async function overStdio({ command, args }) {
  const transport = new StdioClientTransport({ command, args, stderr: 'ignore', ...surroundings() });
  return { ...(await connect(transport)), pid: Number(transport.pid) };
}

/**
 * A server process for any number of sessions, on a free port of loopback.
 * @param {Program} program
 * @returns {Promise<{pid: number, connect: () => Promise<Session>, stop: () => Promise<void>}>}
 */
export async function overHttp({ command, args, portFlag }) {
  const server = spawn(command, [...args, portFlag, '0'], { stdio: ['pipe', 'ignore', 'pipe'], ...surroundings() });
  process.on('exit', () => server.kill());
  /** @type {URL} */
  const url = await new Promise((resolve, reject) => {
    server.on('exit', () => reject(new Error(`${command} ended before it listened`)));
    readline.createInterface(server.stderr).on('line', (line) => {
      const announced = line.match(/http:\/\/[\w.]+:\d+/);
      if (announced) resolve(new URL('/mcp', announced[0]));
    });
  });
  const requestInit = { headers: { Authorization: `Bearer ${TOKEN}` } };
  return {
    pid: Number(server.pid),
    connect: () => connect(new StreamableHTTPClientTransport(url, { requestInit })),
    async stop() {
      if (server.kill()) await once(server, 'exit');
    },
  };
}
