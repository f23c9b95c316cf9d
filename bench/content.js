// usage: scripts/bench content FOLDER [--part tuning|held-out] [--what WHAT] [--limit PAGES]
//        scripts/bench content FOLDER --fit ARTICLES
// Scores `extract content`, or fits its trees to the tuning part. FOLDER is a clone of
// Murrough-Foley/web-content-extraction-benchmark, and ARTICLES of scrapinghub/article-extraction-benchmark.
// Fitting needs a python3 with bench/content/requirements.txt, and then scripts/build-plugins.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { surroundings } from './lib/clients.js';
import { extractions } from './lib/extractions.js';
import { fixed, mean, printTable, sum } from './lib/figures.js';
import { articles, contentPages } from './lib/sets.js';
import { overlap, words } from './lib/text.js';

/** @typedef {import('./lib/sets.js').Labelled<{type: string, text: string}>} Page */

/**
 * The pages of each type in the benchmark's test split, by which the types are weighted.
 * @type {Record<string, number>}
 */
const SHARES = { article: 257, service: 59, forum: 51, documentation: 42, listing: 40, collection: 34, product: 28 };
const PARTS = ['tuning', 'held-out'];

/**
 * A third of the sites are held out, so that no template is on both sides.
 * @param {Page} page
 */
function partOf({ name, url }) {
  const site = (url ? new URL(url).hostname : name).split('.').slice(-2).join('.');
  return createHash('sha256').update(site).digest()[0] % 3 === 0 ? 'held-out' : 'tuning';
}

/**
 * The benchmark's score: F1 over the words of two texts, in any order. The addresses of links do not count.
 * @param {string} got
 * @param {string} wanted
 */
function f1(got, wanted) {
  const [found, truth] = [got.replace(/\]\([^)]*\)/g, ''), wanted].map((text) => words(text.toLowerCase()));
  const total = found.length + truth.length;
  return total ? (2 * overlap(found, truth)) / total : 1;
}

/**
 * @param {Page[]} pages
 * @param {string} what
 */
async function score(pages, what) {
  /** @type {{part: string, type: string, f1: number}[]} */
  const results = [];
  for await (const { page, data } of extractions(pages, what)) {
    results.push({ part: partOf(page), type: page.truth.type, f1: f1(data?.text ?? data ?? '', page.truth.text) });
  }
  /** @type {(part: string, type: string) => number[]} */
  const scores = (part, type) => results.filter((one) => one.part === part && one.type === type).map((one) => one.f1);
  /** @type {(part: string, types: string[]) => [number, string]} */
  const cells = (part, types) => {
    const seen = types.filter((type) => scores(part, type).length);
    const weighted = sum(seen.map((type) => SHARES[type] * mean(scores(part, type))));
    const count = sum(seen.map((type) => scores(part, type).length));
    return [count, fixed(weighted / sum(seen.map((type) => SHARES[type])), 3)];
  };
  /** @type {(name: string, types: string[]) => (string | number)[]} */
  const row = (name, types) => [name, ...PARTS.flatMap((part) => cells(part, types))];
  const types = Object.keys(SHARES);
  printTable(
    ['Type of page', 'Tuning pages', 'F1', 'Held-out pages', 'F1'],
    [...types.map((type) => row(type, [type])), row('All, weighted by type', types)],
  );
}

/**
 * @param {Page[]} pages
 * @param {string} newsFolder
 */
async function fit(pages, newsFolder) {
  const news = articles(newsFolder)
    .filter(({ inSample }) => inSample)
    .map((page) => ({ ...page, truth: { type: 'news', text: page.truth.articleBody } }));
  const tuning = [...pages, ...news].filter((page) => partOf(page) === 'tuning');
  const file = path.join(surroundings().cwd, 'pages.jsonl');
  for await (const { page, data } of extractions(tuning, 'plugin:content evidence')) {
    if (data) fs.appendFileSync(file, `${JSON.stringify({ ...page.truth, ...data })}\n`);
  }
  const paths = ['content/fit.py', '../plugins/content/trees.bin'].map((name) => path.join(import.meta.dirname, name));
  execFileSync('python3', [paths[0], file, paths[1]], { stdio: 'inherit' });
}

const { values, positionals } = parseArgs({
  options: {
    part: { type: 'string', multiple: true, default: PARTS },
    what: { type: 'string', default: 'content' },
    limit: { type: 'string', default: 'Infinity' },
    fit: { type: 'string' },
  },
  allowPositionals: true,
});
if (positionals.length !== 1) throw new Error('give one FOLDER');
if (!values.part.every((part) => PARTS.includes(part))) throw new Error('--part takes tuning or held-out');
if (!(Number(values.limit) >= 1)) throw new Error('--limit takes a number of pages');

const pages = contentPages(positionals[0]);
const chosen = pages.filter((page) => values.part.includes(partOf(page))).slice(0, Number(values.limit));
await (values.fit ? fit(pages, values.fit) : score(chosen, values.what));
