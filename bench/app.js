// usage: scripts/bench app URL SELECTOR
// The time to open a page of a running application, and to type into the field that SELECTOR names.

import { floor } from './compare/floor.js';
import { TOOLS } from './compare/tools.js';
import { median, printTable } from './lib/figures.js';

const ROUNDS = 7;
const KEYS = 'otter '.repeat(17).slice(0, 100);

const [url, selector] = process.argv.slice(2);
if (!selector) throw new Error('usage: scripts/bench app URL SELECTOR');

/** @type {(work: Promise<unknown>, began?: number) => Promise<number>} */
const time = (work, began = performance.now()) => work.then(() => performance.now() - began);

const contenders = Object.entries({ ...TOOLS, Floor: floor });
const [opening, typing] = [['Open the page'], [`Type ${KEYS.length} keys`]];
for (const [, start] of contenders) {
  const tool = await start();
  // The first visit fills the browser's cache.
  await tool.open(url);
  const [opens, types] = /** @type {number[][]} */ ([[], []]);
  while (opens.length < ROUNDS) {
    opens.push(await time(tool.open(url)));
    types.push(await time(tool.type(selector, KEYS)));
  }
  await tool.close();
  opening.push(Math.round(median(opens)).toLocaleString('en'));
  typing.push(Math.round(median(types)).toLocaleString('en'));
}
printTable(['Median milliseconds', ...contenders.map(([name]) => name)], [opening, typing]);
