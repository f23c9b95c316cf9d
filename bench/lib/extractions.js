// Runs `extract` on saved pages.

import fs from 'node:fs';
import path from 'node:path';
import { kashsearch, overStdio, surroundings } from './clients.js';
import { serve } from './site.js';

/**
 * Each page with the data that was extracted from it. A failure is printed, and gives no data.
 * @template {import('./site.js').Page & {name: string}} Page
 * @param {Page[]} pages
 * @param {string} what
 * @returns {AsyncGenerator<{page: Page, data: any}>}
 */
export async function* extractions(pages, what) {
  const site = await serve(new Map(pages.map((page) => [page.name, page])));
  const folder = surroundings().cwd;
  const server = await overStdio({ ...kashsearch, args: [...kashsearch.args, '--allow-dir', folder] });
  const save = path.join(folder, 'data.json');
  for (const page of pages) {
    const opened = await server.call('navigate', { url: site.pages.get(page.name) });
    const { isError, text } = opened.isError ? opened : await server.call('extract', { what, save });
    if (isError) console.error(`${page.name}: ${text}`);
    yield { page, data: isError ? undefined : JSON.parse(fs.readFileSync(save, 'utf8')) };
  }
  await server.close();
  site.close();
}
