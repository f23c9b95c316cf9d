// The time from a call until the agent has its result.

import fs from 'node:fs';
import { mapValues, median, printTable } from '../lib/figures.js';
import { floor } from './floor.js';
import { TOOLS } from './tools.js';

const STARTS = 5;
const CLICKS = 21;
const PAGES = 15;
const LARGE_ROUNDS = 3;

/**
 * @param {import('../lib/site.js').Site} site
 * @returns {Promise<import('../lib/figures.js').Figures>}
 */
export async function measureSpeed({ origin, pages }) {
  /** @type {Record<string, Record<string, number[]>>} */
  const times = {};
  /** @type {Record<string, import('./tools.js').Tool>} */
  const running = {};
  /** @type {(job: string, name: string, work: () => Promise<unknown>) => Promise<void>} */
  const time = async (job, name, work) => {
    const began = performance.now();
    await work();
    ((times[job] ??= {})[name] ??= []).push(performance.now() - began);
  };
  /** @type {(job: string, work: (tool: import('./tools.js').Tool) => Promise<unknown>) => Promise<void>} */
  const inTurn = async (job, work) => {
    for (const [name, tool] of Object.entries(running)) await time(job, name, () => work(tool));
  };

  /** @type {(name: string, start: () => Promise<import('./tools.js').Tool>) => Promise<unknown>} */
  const begin = async (name, start) => (running[name] = await start()).open(`${origin}/counter`);
  const contenders = Object.entries({ ...TOOLS, Floor: floor });

  for (let round = 0; round < STARTS; round++) {
    for (const [name, start] of contenders) {
      await time('Cold start to first view', name, () => begin(name, start));
      // A browser goes on starting after its first page, which would slow the next tool's start.
      await running[name].close();
    }
  }
  for (const [name, start] of contenders) await begin(name, start);
  for (let round = 0; round < CLICKS; round++) await inTurn('A click, with its result', (tool) => tool.click());
  for (const url of [...pages.values()].slice(0, PAGES)) await inTurn('Open a page', (tool) => tool.open(url));
  for (const elements of [5000, 50000]) {
    const size = `${elements.toLocaleString('en')} elements`;
    for (let round = 0; round < LARGE_ROUNDS; round++) {
      await inTurn(`Open ${size}`, (tool) => tool.open(`${origin}/${elements}`));
      await inTurn(`A click among ${size}`, (tool) => tool.click());
    }
  }

  const medians = mapValues(times, (job) => mapValues(job, (all) => Math.round(median(all))));
  printTable(
    ['Median milliseconds', ...Object.keys(running)],
    Object.entries(medians).map(([job, byTool]) => [job, ...Object.values(byTool)]),
  );
  if (process.platform === 'linux') {
    const kilobytes = fs.readFileSync(`/proc/${running.KashSearch.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)?.[1];
    console.log(`KashSearch's server peaked at ${Math.round(Number(kilobytes) / 1024)} MB.`);
  }
  await Promise.all(Object.values(running).map((tool) => tool.close()));
  return medians;
}
