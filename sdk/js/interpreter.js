// What the bundled interpreter runs: each function is one of its exports, for a one-file plugin or a script.

/** @import * as host from './host.js' */
/** @import { Plugin } from './kashsearch.js' */

import * as glue from './glue.js';
import { Fault } from './kashsearch.js';
import { toolsOf } from './tools.js';

/**
 * @typedef {object} Imports
 * @property {{ write(line: string): void }} log
 * @property {host.Settings} settings
 * @property {host.Tools} tools
 * @property {(name: string) => string | undefined} source
 */

const PLUGIN = 'plugin';
/** A frame in a plugin, or in a script, which QuickJS knows as the input of `eval`. */
const OWN_FRAME = /^\s*at (?:(.*) \()?(?:plugin|<input>):(\d+)/gm;

/** @type {(imports: Imports) => Promise<string>} */
export async function manifest(imports) {
  const { extract, keywords, resolve, before, after, actions = {}, ...rest } = await load(imports);
  const described = Object.entries(actions).map(([name, action]) => {
    const { run, ...fields } = action ?? {};
    if (typeof run !== 'function') throw `the action ${name} must be an object with a function \`run\``;
    return [name, fields];
  });
  for (const [name, value] of Object.entries({ extract, resolve })) {
    if (value !== undefined && typeof value !== 'function') throw `\`${name}\` must be a function`;
  }
  // A function under any other key is most likely a slip, which the host can name only if JSON keeps it.
  const keepKeys = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === 'function' ? null : value;
  const kinds = { extractor: extract && { keywords }, stage: resolve && { before, after } };
  const stray = ['extractor', 'stage'].find((key) => key in rest);
  if (stray)
    throw `unknown key \`${stray}\`; an extractor is a function \`extract\`, and a stage a function \`resolve\``;
  return JSON.stringify({ ...rest, ...kinds, actions: Object.fromEntries(described) }, keepKeys);
}

/** @type {(imports: Imports, page: host.Page, request: host.Extraction) => Promise<string>} */
export async function extract(imports, page, request) {
  return glue.extractor(await load(imports), runtimeOf(imports)).extract(page, request);
}

/** @type {(imports: Imports, page: host.Page, request: host.Lookup) => Promise<host.Candidate[]>} */
export async function resolve(imports, page, request) {
  return glue.stage(await load(imports), runtimeOf(imports)).resolve(page, request);
}

/** @type {(imports: Imports, request: host.Invocation) => Promise<string>} */
export async function run(imports, request) {
  const [script, tools] = [imports.source('script'), toolsOf(imports.tools)];
  if (script === undefined) return glue.action(await load(imports), runtimeOf(imports), tools).run(request);

  addConsole(imports);
  // `request` is for plugins alone, whose sites bound it.
  Object.assign(globalThis, { ...tools, request: undefined, values: JSON.parse(request.values()) });
  // The script begins on the first line, so that lines count as its author sees them.
  const body = () => (0, eval)(`(async function () {${script}\n})`)();
  return glue.guarded(runtimeOf(imports), async () => glue.toJson(await body()));
}

/** @type {(imports: Imports) => Promise<Plugin>} */
async function load(imports) {
  addConsole(imports);
  const plugin = (await glue.guarded(runtimeOf(imports), () => import(PLUGIN))).default;
  if (typeof plugin !== 'object' || !plugin) throw 'it must `export default { name, ... }`';
  return plugin;
}

/** @type {(imports: Imports) => glue.Runtime} */
function runtimeOf({ settings, log }) {
  /** @param {unknown} thrown */
  function explain(thrown) {
    if (!(thrown instanceof Error)) return show(thrown);
    const [frame, ...callers] = (thrown.stack ?? '').matchAll(OWN_FRAME);
    for (const line of new Set(callers.map(([, , line]) => line))) {
      if (line !== frame[2]) log.write(`called from line ${line}`);
    }
    const message = thrown instanceof Fault || thrown.name === 'Error' ? thrown.message : String(thrown);
    return `${frame ? `line ${frame[2]}: ` : ''}${message}`.toWellFormed();
  }
  return { settings, explain };
}

/** @param {Imports} imports */
function addConsole({ log }) {
  const write = (/** @type {unknown[]} */ ...parts) => log.write(parts.map(show).join(' ').toWellFormed());
  Object.assign(globalThis, { console: { log: write, info: write, debug: write, warn: write, error: write } });
}

/** @param {unknown} value */
function show(value) {
  try {
    return typeof value === 'object' && !(value instanceof Error) ? glue.toJson(value) : String(value);
  } catch {
    return String(value);
  }
}
