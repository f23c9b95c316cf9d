// What it costs an agent to learn what is on a page.

import { fixed, mapValues, median, printTable, sum } from '../lib/figures.js';
import { tokens } from '../lib/text.js';
import { TOOLS } from './tools.js';

/**
 * @param {import('../lib/site.js').Site} site
 * @returns {Promise<import('../lib/figures.js').Figures>}
 */
export async function measureTokens(site) {
  /** @type {Record<string, number[]>} */
  const byTool = {};
  for (const [name, start] of Object.entries(TOOLS)) {
    const tool = await start();
    for (const url of site.pages.values()) (byTool[name] ??= []).push(tokens(await tool.view(url)));
    await tool.close();
  }
  const [names, columns] = [Object.keys(byTool), Object.values(byTool)];
  const totals = mapValues(byTool, sum);
  const ratios = (/** @type {number[]} */ counts) => counts.map((count, index) => count / byTool.KashSearch[index]);
  printTable(
    ['Page', ...names],
    [...site.pages.keys()].map((page, index) => [page, ...columns.map((counts) => counts[index])]),
  );
  printTable(
    [`First views of ${site.pages.size} pages`, ...names],
    [
      ['Tokens', ...columns.map(sum)],
      ["Times KashSearch's, in all", ...columns.map((counts) => fixed(sum(counts) / totals.KashSearch, 1))],
      ['The same, on the median page', ...columns.map((counts) => fixed(median(ratios(counts)), 1))],
    ],
  );
  return { 'First view of a page, mean': mapValues(totals, (total) => Math.round(total / site.pages.size)) };
}
