// usage: scripts/bench content CORPUS [tuning|held-out|fit] [--what WHAT]
// Scores `extract content` on one part of a corpus, or fits its trees to the tuning part. CORPUS has the folders
// `content` and `articles`, each with pages as NAME.html.gz and a truth.json of {NAME: {url, type, text}}; an article
// has `articleBody` for its text. Fitting needs a python3 with bench/content/requirements.txt, and then
// scripts/build-plugins.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import zlib from 'node:zlib';
import { serve } from './compare/site.js';
import { kashsearch, overStdio, surroundings } from './lib/clients.js';

/** @typedef {{name: string, type: string, text: string, html: Buffer}} Page */

/**
 * The pages of each type in the benchmark's test split, by which a figure compares with the published ones.
 * @type {Record<string, number>}
 */
const SHARES = { article: 257, service: 59, forum: 51, documentation: 42, listing: 40, collection: 34, product: 28 };

const { values, positionals } = parseArgs({
  options: { what: { type: 'string', default: 'content' } },
  allowPositionals: true,
});
const [corpus, part = 'tuning'] = positionals;
if (!corpus || !['tuning', 'held-out', 'fit'].includes(part)) throw new Error('give CORPUS [tuning|held-out|fit]');

/**
 * A third of the sites are held out, so that no template is on both sides.
 * @param {string} host
 */
const isHeldOut = (host) => createHash('sha256').update(host.split('.').slice(-2).join('.')).digest()[0] % 3 === 0;

/**
 * The pages of a folder that are in this run's part.
 * @param {string} folder
 * @returns {Page[]}
 */
function read(folder) {
  const file = (/** @type {string} */ name) => fs.readFileSync(path.join(corpus, folder, name));
  return Object.entries(JSON.parse(file('truth.json').toString()))
    .filter(([name, { url }]) => isHeldOut(url ? new URL(url).hostname : name) === (part === 'held-out'))
    .map(([name, { type = 'news', text, articleBody }]) => {
      return { name, type, text: text ?? articleBody, html: zlib.gunzipSync(file(`${name}.html.gz`)) };
    });
}

/**
 * What the product extracts from each page. A failure is printed, and counts as no text.
 * @param {Page[]} pages
 * @param {string} what
 */
async function* extractions(pages, what) {
  const site = await serve(new Map(pages.map(({ name, html }) => [name, html])));
  const folder = surroundings().cwd;
  const server = await overStdio({ ...kashsearch, args: [...kashsearch.args, '--allow-dir', folder] });
  const save = path.join(folder, 'data.json');
  for (const page of pages) {
    await server.call('navigate', { url: site.pages.get(page.name) });
    const { isError, text } = await server.call('extract', { what, save });
    if (isError) console.error(`${page.name}: ${text}`);
    yield { page, data: isError ? '' : JSON.parse(fs.readFileSync(save, 'utf8')) };
  }
  await server.close();
  site.close();
}

/**
 * The benchmark's score: F1 over the words of two texts, in any order. The addresses of links do not count.
 * @param {string} got
 * @param {string} wanted
 */
function f1(got, wanted) {
  const [found, truth] = [got.replace(/\]\([^)]*\)/g, ''), wanted].map(
    (text) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [],
  );
  /** @type {Map<string, number>} */
  const left = new Map();
  for (const word of truth) left.set(word, (left.get(word) ?? 0) + 1);
  const shared = found.filter((word) => Number(left.set(word, (left.get(word) ?? 0) - 1).get(word)) >= 0);
  return found.length + truth.length ? (2 * shared.length) / (found.length + truth.length) : 1;
}

const sum = (/** @type {number[]} */ numbers) => numbers.reduce((a, b) => a + b, 0);

async function score() {
  /** @type {Record<string, number[]>} */
  const scores = {};
  let blank = 0;
  for await (const { page, data } of extractions(read('content'), values.what)) {
    const text = data?.text ?? data ?? '';
    (scores[page.type] ??= []).push(f1(text, page.text));
    blank += Number(!text);
  }
  const types = Object.keys(SHARES).filter((type) => scores[type]);
  const mean = (/** @type {string} */ type) => sum(scores[type]) / scores[type].length;
  console.table(types.map((type) => ({ type, pages: scores[type].length, f1: Number(mean(type).toFixed(3)) })));
  const weighted = sum(types.map((type) => SHARES[type] * mean(type))) / sum(types.map((type) => SHARES[type]));
  console.log(`${values.what} on the ${part} part, weighted by type: F1 ${weighted.toFixed(3)}; ${blank} pages gave no text`);
}

async function fit() {
  const file = path.join(surroundings().cwd, 'pages.jsonl');
  for await (const { page, data } of extractions([...read('content'), ...read('articles')], 'plugin:content evidence')) {
    if (data) fs.appendFileSync(file, `${JSON.stringify({ type: page.type, text: page.text, ...data })}\n`);
  }
  const paths = ['content/fit.py', '../plugins/content/trees.bin'].map((name) => path.join(import.meta.dirname, name));
  execFileSync('python3', [paths[0], file, paths[1]], { stdio: 'inherit' });
}

await (part === 'fit' ? fit() : score());
