// What happens when the model runs its command.

import { execFileSync, spawn, spawnSync } from 'node:child_process';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { callsOf, load, log, MAX_CALLS, save } from './run.js';

/**
 * @typedef {import('./run.js').Run} Run
 * @typedef {import('./run.js').Task} Task
 */

const APP = path.join(import.meta.dirname, 'app.py');
const CALL_LIMIT = 120_000;
/** A page sends its state to its server after each change, and the verifier reads it there. */
const STATE_DELAY = 500;

/** @type {(folder: string, run: Run, args: string[]) => import('./run.js').Call} */
function call(folder, { program }, args) {
  const began = performance.now();
  const { stdout, stderr, status, error } = spawnSync(program.command, args, {
    cwd: folder,
    env: { ...process.env, ...program.env },
    stdio: ['inherit', 'pipe', 'pipe'],
    encoding: 'utf8',
    timeout: CALL_LIMIT,
    maxBuffer: Infinity,
  });
  const reply = [stdout, stderr, error?.message].join('');
  return { args, reply, code: status ?? 1, ms: Math.round(performance.now() - began) };
}

/** @type {(run: Run, task: Task) => Promise<void>} */
async function begin(run, task) {
  const cwd = path.join(run.apps, task.app);
  const server = spawn('python3', [APP, 'serve'], { cwd, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const url = await text(server.stdout);
  if (!url) throw new Error(`${path.join(cwd, 'server.py')} did not start`);
  server.unref();
  task.server = { pid: Number(server.pid), url };
  console.log(`Task ${run.tasks.indexOf(task) + 1}, ${task.app}: ${task.instruction}`);
  console.log(`Begin with: ${run.program.open} ${url}`);
}

/** @type {(folder: string, run: Run, task: Task) => Promise<void>} */
async function finish(folder, run, task) {
  const { pid, url } = /** @type {NonNullable<Task['server']>} */ (task.server);
  await setTimeout(STATE_DELAY);
  const options = { cwd: path.join(run.apps, task.app) };
  const [passed, reason] = JSON.parse(`${execFileSync('python3', [APP, 'verify', task.verify, url], options)}`);
  task.passed = passed;
  save(folder, run);
  console.log(`The last task ${passed ? 'passed.' : `failed: ${reason}`}`);
  call(folder, run, ['close']);
  process.kill(pid);
}

/**
 * `next` ends the task under way and begins another. Anything else goes to the tool, and counts if a task is under way.
 * @param {string} folder
 * @param {string[]} args
 */
export async function turn(folder, args) {
  const run = load(folder);
  const current = run.tasks.find((task) => task.server && task.passed === undefined);
  if (args.join(' ') === 'next') {
    if (current) await finish(folder, run, current);
    const task = run.tasks.find(({ server }) => !server);
    if (task) await begin(run, task);
    else console.log('There are no more tasks.');
    save(folder, run);
  } else if (current && callsOf(folder, current).length >= MAX_CALLS) {
    console.log('This task has used all its calls: go on with `next`.');
  } else {
    const made = call(folder, run, args);
    if (current) log(folder, current, made);
    process.stdout.write(made.reply);
    process.exitCode = made.code;
  }
}
