// usage: scripts/bench scripts
// What the JavaScript interpreter costs: its first compilation, an edit to a plugin, and a script around its calls.

import fs from 'node:fs';
import path from 'node:path';
import { fixed, median, printTable } from './lib/figures.js';
import { serve } from './lib/site.js';
import { kashsearch, overStdio, surroundings } from './lib/clients.js';

const STARTS = 3;
const ROUNDS = 100;
const QUERIES = 10;

/** @typedef {import('./lib/clients.js').Session} Session */

/** @param {string} home */
const start = (home) => overStdio({ ...kashsearch, args: [...kashsearch.args, '--home', home] });

/**
 * The milliseconds of a call whose reply must hold `expected`.
 * @type {(session: Session, tool: string, input: Record<string, unknown>, expected: string) => Promise<number>}
 */
async function time(session, tool, input, expected) {
  const { text, isError, ms } = await session.call(tool, input);
  if (isError || !text.includes(expected)) throw new Error(`${tool} gave no "${expected}": ${text}`);
  return ms;
}

/** @type {string[][]} */
const rows = [];

/** @type {(name: string, times: number[]) => void} */
function report(name, times) {
  const high = times.toSorted((a, b) => a - b)[Math.ceil(times.length * 0.95) - 1];
  rows.push([name, fixed(median(times), 1), fixed(high, 1)]);
}

/** The first script of a new server, which needs no browser. @param {string} home */
async function firstScript(home) {
  const session = await start(home);
  const ms = await time(session, 'run', { script: 'return 6 * 7' }, '42');
  await session.close();
  return ms;
}

const homes = Array.from({ length: STARTS }, () => surroundings().cwd);
for (const name of ['The first script ever, compilation included', 'The first script of a later server']) {
  const times = [];
  for (const home of homes) times.push(await firstScript(home));
  report(name, times);
}

const site = await serve(new Map([['shop', { html: '<title>Shop</title><h1>Hats</h1>' }]]));
const session = await start(homes[0]);
await time(session, 'navigate', { url: site.pages.get('shop') }, 'Hats');

const [empty, added, edits] = /** @type {number[][]} */ ([[], [], []]);
const script = `let title; for (let n = 0; n < ${QUERIES}; n++) title = query('title'); return title`;
for (let round = 0; round < ROUNDS; round++) {
  empty.push(await time(session, 'run', { script: 'return 6 * 7' }, '42'));
  let direct = 0;
  for (let n = 0; n < QUERIES; n++) direct += await time(session, 'query', { question: 'title' }, 'Shop');
  added.push((await time(session, 'run', { script }, 'Shop')) - direct);
}
report('A script that makes no call', empty);
report(`A script of ${QUERIES} queries, less the same as ${QUERIES} calls`, added);

const file = path.join(homes[0], 'plugins', 'edited.js');
fs.mkdirSync(path.dirname(file));
for (let round = 0; round < ROUNDS; round++) {
  const began = performance.now();
  fs.writeFileSync(
    file,
    `export default { name: 'edited', extract: (page) => page.select('h1')[0].text + ' ${round}.' }`,
  );
  await time(session, 'extract', { what: 'edited' }, `Hats ${round}.`);
  edits.push(performance.now() - began);
}
report('From saving a `.js` plugin to its answer', edits);
printTable(['Milliseconds', 'Median', '95th percentile'], rows);

await session.close();
site.close();
