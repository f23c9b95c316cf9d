// Chooses a run's tasks, and writes the one command through which the model does them.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { agentBrowser, chrome, kashsearch } from '../lib/clients.js';
import { MAX_CALLS, save } from './run.js';

const APPS = [
  'elation-prescriptions',
  'figma-text-and-typography',
  'gitlab-plan-and-track',
  'gmail',
  'linear-account-settings',
  'xero-invoicing',
];

/** @type {Record<string, (home: string) => import('./run.js').Run['program']>} */
const PROGRAMS = {
  kashsearch: (home) => ({
    command: kashsearch.command,
    open: 'navigate',
    env: { KASHSEARCH_HOME: home, KASHSEARCH_CHROME: chrome },
  }),
  'agent-browser': (home) => ({ ...agentBrowser(home), open: 'open' }),
};

/** @typedef {{apps: string, tool: string, difficulty: string, seed: string}} Settings */

/**
 * The task with the least hash, so that a seed gives each tool the same one.
 * @param {string} app
 * @param {Settings} settings
 * @returns {import('./run.js').Task}
 */
function choose(app, { apps, difficulty, seed }) {
  const listing = path.join(apps, app, 'real-tasks.json');
  if (!fs.existsSync(listing)) throw new Error(`${listing} is missing; --apps takes webarena-infinity's apps folder`);
  /** @type {{id: string, difficulty: string, instruction: string, verify: string}[]} */
  const tasks = JSON.parse(fs.readFileSync(listing, 'utf8'));
  const pool = tasks.filter((task) => task.difficulty === difficulty);
  if (!pool.length) throw new Error(`${app} has no ${difficulty} task; --difficulty takes easy, medium or hard`);
  const hash = (/** @type {{id: string}} */ { id }) => createHash('sha256').update(`${seed}${app}${id}`).digest('hex');
  const { id, instruction, verify } = pool.reduce((least, task) => (hash(task) < hash(least) ? task : least));
  return { app, id, instruction, verify };
}

/**
 * @param {string} runFolder
 * @param {Settings} settings
 * @returns {string} The brief for the model.
 */
export function prepare(runFolder, settings) {
  const { tool } = settings;
  const folder = path.resolve(runFolder);
  if (!Object.hasOwn(PROGRAMS, tool)) throw new Error(`--tool takes ${Object.keys(PROGRAMS).join(' or ')}`);
  if (fs.existsSync(folder)) throw new Error(`${folder} exists; each run needs a new folder`);
  // A missing package would otherwise show only after the model has done a task.
  execFileSync('python3', ['-c', 'import requests']);
  const tasks = APPS.map((app) => choose(app, settings));

  fs.mkdirSync(folder, { recursive: true });
  save(folder, { ...settings, apps: path.resolve(settings.apps), program: PROGRAMS[tool](folder), tasks });
  const command = path.join(folder, 'browser');
  const [module, argument] = [new URL('turn.js', import.meta.url), folder].map((value) => JSON.stringify(value));
  const source = `import(${module}).then(({ turn }) => turn(${argument}, process.argv.slice(2)));`;
  fs.writeFileSync(command, `#!/usr/bin/env node\n${source}\n`, { mode: 0o755 });

  /** @type {Record<string, string | number>} */
  const blanks = { tool, command, tasks: tasks.length, calls: MAX_CALLS };
  const brief = fs.readFileSync(new URL('brief.md', import.meta.url), 'utf8');
  return brief.replace(/\{(\w+)\}/g, (_, name) => String(blanks[name]));
}
