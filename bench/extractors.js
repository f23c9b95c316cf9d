// usage: scripts/bench extractors product|article FOLDER
// Scores a bundled plugin as its public benchmark scores its entrants. FOLDER is a clone of
// scrapinghub/product-extraction-benchmark or scrapinghub/article-extraction-benchmark.

import { extractions } from './lib/extractions.js';
import { fixed, mean, printTable } from './lib/figures.js';
import { articles, products } from './lib/sets.js';
import { overlap, words } from './lib/text.js';

/**
 * What a page's labels say, and what the plugin gave.
 * @typedef {{inSample: boolean, truth: any, data: any}} Result
 * @typedef {(results: Result[]) => number} Score
 */

/** How many words in a row have to agree. */
const SHINGLE = 4;

/**
 * F1 over pages, for a field of a product that is right if it equals any of its labels.
 * @param {string} field
 * @param {(value: unknown) => unknown} [read]
 * @returns {Score}
 */
function fieldScore(field, read = String) {
  return (results) => {
    const given = results.filter(({ data }) => data?.[field] != null);
    const labelled = results.filter(({ truth }) => truth[field]?.length);
    const right = given.filter(({ truth, data }) => truth[field]?.map(read).includes(read(data[field])));
    return (2 * right.length) / (given.length + labelled.length);
  };
}

/**
 * A text that is shorter than a shingle is one.
 * @param {string} text
 */
function shingles(text) {
  const all = words(text);
  const length = all.length && Math.max(all.length - SHINGLE + 1, 1);
  return Array.from({ length }, (_, start) => all.slice(start, start + SHINGLE).join(' '));
}

/**
 * F1 of the mean precision and the mean recall of the pages' shingles.
 * @type {Score}
 */
function textScore(results) {
  const [precisions, recalls] = /** @type {number[][]} */ ([[], []]);
  for (const { truth, data } of results) {
    const [got, wanted] = [shingles(data?.text ?? ''), shingles(truth.articleBody)];
    const shared = overlap(got, wanted);
    if (got.length) precisions.push(shared / got.length);
    if (wanted.length) recalls.push(shared / wanted.length);
  }
  const [precision, recall] = [mean(precisions) || 0, mean(recalls)];
  return recall && (2 * precision * recall) / (precision + recall);
}

/** @type {Record<string, {read: (folder: string) => import('./lib/sets.js').Labelled<unknown>[], scores: Record<string, Score>}>} */
const PLUGINS = {
  product: {
    read: products,
    scores: { price: fieldScore('price', Number), sku: fieldScore('sku'), availability: fieldScore('availability') },
  },
  article: { read: articles, scores: { text: textScore } },
};

const [plugin, folder] = process.argv.slice(2);
if (!Object.hasOwn(PLUGINS, plugin) || !folder) throw new Error('give product or article, and a FOLDER');
const { read, scores } = PLUGINS[plugin];

/** @type {Result[]} */
const results = [];
for await (const { page, data } of extractions(read(folder), plugin)) results.push({ ...page, data });

const parts = [results.filter(({ inSample }) => inSample), results.filter(({ inSample }) => !inSample), results];
printTable(
  [`\`${plugin}\``, 'Used in development', 'The other pages', 'All'],
  [
    ['Pages', ...parts.map((part) => part.length)],
    ...Object.entries(scores).map(([field, score]) => [
      `F1 of \`${field}\``,
      ...parts.map((part) => fixed(score(part), 3)),
    ]),
  ],
);
