// Reads the public sets of saved pages, each from a clone of its repository. docs/benchmarks.md says where they are.
// The lists in bench/samples name the pages of each set that KashSearch was developed with.

import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { unpack } from './mhtml.js';

/** @typedef {import('./site.js').Page} Page */
/**
 * @template Truth
 * @typedef {Page & {name: string, url: string, inSample: boolean, truth: Truth}} Labelled
 */

/** @param {'pages' | 'products' | 'articles' | 'content'} set */
const sample = (set) =>
  fs
    .readFileSync(new URL(`../samples/${set}.txt`, import.meta.url), 'utf8')
    .trim()
    .split('\n');

/**
 * Reads the files of a clone, gzipped or not.
 * @param {string} folder
 * @param {string} repository
 * @returns {(file: string) => Buffer}
 */
const reader = (folder, repository) => (file) => {
  const location = path.join(folder, file);
  if (!fs.existsSync(location)) throw new Error(`${folder} lacks ${file}; give a clone of ${repository}`);
  const bytes = fs.readFileSync(location);
  return /\.gz$/i.test(file) ? zlib.gunzipSync(bytes) : bytes;
};

/**
 * The sample of bananalyzer, or else all the .html and .html.gz files of a folder.
 * @param {string} folder
 * @returns {Map<string, Page>}
 */
export function savedPages(folder) {
  const read = reader(folder, 'reworkd/bananalyzer');
  const extension = /\.html?(\.gz)?$/i;
  const files = fs.readdirSync(folder).filter((file) => extension.test(file));
  if (files.length)
    return new Map(files.sort().map((file) => [file.replace(extension, ''), { html: `${read(file)}` }]));
  const listed = sample('pages').map((line) => line.split(' '));
  return new Map(listed.map(([id, site]) => [site, unpack(site, read(`static/${id}/index.mhtml`))]));
}

/**
 * A whole benchmark of Scrapinghub's.
 * @param {(file: string) => Buffer} read
 * @param {string[]} listed
 */
function scrapinghub(read, listed) {
  return Object.entries(JSON.parse(`${read('ground-truth.json')}`)).map(([name, truth]) => {
    return { name, url: truth.url, inSample: listed.includes(name), truth, html: `${read(`html/${name}.html.gz`)}` };
  });
}

/**
 * @param {string} folder
 * @returns {Labelled<Partial<Record<string, string[]>>>[]} Each field has any number of right values.
 */
export function products(folder) {
  const read = reader(folder, 'scrapinghub/product-extraction-benchmark');
  return scrapinghub((file) => read(`dataset/${file}`), sample('products'));
}

/**
 * @param {string} folder
 * @returns {Labelled<{articleBody: string}>[]}
 */
export function articles(folder) {
  return scrapinghub(reader(folder, 'scrapinghub/article-extraction-benchmark'), sample('articles'));
}

/**
 * The sample of WCXB's development split.
 * @param {string} folder
 * @returns {Labelled<{type: string, text: string}>[]}
 */
export function contentPages(folder) {
  const read = reader(folder, 'Murrough-Foley/web-content-extraction-benchmark');
  return sample('content').map((name) => {
    const { url, ground_truth, _internal } = JSON.parse(`${read(`dev/ground-truth/${name}.json`)}`);
    const type = _internal.page_type.primary.replace('category', 'collection');
    const truth = { type, text: ground_truth.main_content };
    return { name, url, inSample: true, truth, html: `${read(`dev/html/${name}.html.gz`)}` };
  });
}
