// What it costs an agent to learn what is on a page.

import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { mapValues, median } from './figures.js';
import { TOOLS } from './tools.js';

/**
 * @param {import('./site.js').Site} site
 * @returns {Promise<import('./figures.js').Figures>}
 */
export async function measureTokens(site) {
  /** @type {import('./figures.js').Figures} */
  const byPage = {};
  /** @type {Record<string, number[]>} */
  const byTool = {};
  for (const [name, start] of Object.entries(TOOLS)) {
    const tool = await start();
    for (const [page, url] of site.pages) {
      const tokens = countTokens(await tool.view(url));
      (byPage[page] ??= {})[name] = tokens;
      (byTool[name] ??= []).push(tokens);
    }
    await tool.close();
  }
  const totals = mapValues(byTool, (counts) => counts.reduce((total, count) => total + count));
  const ratios = (/** @type {number[]} */ counts) => counts.map((count, index) => count / byTool.KashSearch[index]);
  const rounded = (/** @type {number} */ ratio) => Number(ratio.toFixed(1));
  console.table(byPage);
  console.table({
    'tokens in all': totals,
    'times KashSearch, in all': mapValues(totals, (total) => rounded(total / totals.KashSearch)),
    'times KashSearch, median page': mapValues(byTool, (counts) => rounded(median(ratios(counts)))),
  });
  return { 'first view of a page, mean': mapValues(totals, (total) => Math.round(total / site.pages.size)) };
}
