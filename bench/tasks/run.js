// A run's folder: its state in run.json, and a log of each task's calls.

import fs from 'node:fs';
import path from 'node:path';

/**
 * @typedef {object} Task
 * @property {string} app
 * @property {string} id
 * @property {string} instruction
 * @property {string} verify The verifier's file, in the application's folder.
 * @property {{pid: number, url: string}} [server] Its application, once it has begun.
 * @property {boolean} [passed] The verdict, once it has ended.
 * @typedef {object} Run
 * @property {string} tool
 * @property {string} difficulty
 * @property {string} seed
 * @property {string} apps
 * @property {{command: string, open: string, env: Record<string, string>}} program
 * @property {Task[]} tasks
 * @typedef {{args: string[], reply: string, code: number, ms: number}} Call
 */

/** A task fails or passes as it stands after so many calls. */
export const MAX_CALLS = 40;

/** @type {(folder: string) => Run} */
export const load = (folder) => JSON.parse(fs.readFileSync(path.join(folder, 'run.json'), 'utf8'));

/** @type {(folder: string, run: Run) => void} */
export const save = (folder, run) => fs.writeFileSync(path.join(folder, 'run.json'), JSON.stringify(run, null, 2));

/** @type {(folder: string, task: Task) => string} */
const logOf = (folder, task) => path.join(folder, `${task.app}.jsonl`);

/**
 * Appends, so that none is lost when a model makes several calls at once.
 * @type {(folder: string, task: Task, call: Call) => void}
 */
export const log = (folder, task, call) => fs.appendFileSync(logOf(folder, task), `${JSON.stringify(call)}\n`);

/** @type {(folder: string, task: Task) => Call[]} */
export function callsOf(folder, task) {
  const lines = fs.readFileSync(logOf(folder, task), { encoding: 'utf8', flag: 'a+' }).split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}
