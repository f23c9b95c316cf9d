// usage: scripts/bench compare [--pages FOLDER] [--only tokens|speed] [--chart FILE.svg]
// KashSearch beside Playwright MCP and agent-browser, taking turns in one run: the tokens of a first view, and the time
// until an agent has its result. FOLDER is a clone of reworkd/bananalyzer, or holds .html or .html.gz files. Without it,
// pages are generated.

import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { chart } from './compare/chart.js';
import { generatedPages, TIMED_PAGES } from './compare/pages.js';
import { measureSpeed } from './compare/speed.js';
import { measureTokens } from './compare/tokens.js';
import { machine } from './lib/figures.js';
import { savedPages } from './lib/sets.js';
import { serve } from './lib/site.js';

const { values } = parseArgs({
  options: { pages: { type: 'string' }, only: { type: 'string' }, chart: { type: 'string' } },
});
if (![undefined, 'tokens', 'speed'].includes(values.only)) throw new Error('--only takes tokens or speed');
if (values.chart && values.only) throw new Error('--chart needs both measurements; leave out --only');

const pages = values.pages ? savedPages(values.pages) : generatedPages();
const site = await serve(pages, TIMED_PAGES);
console.log(machine());

const tokens = values.only === 'speed' ? {} : await measureTokens(site);
const speed = values.only === 'tokens' ? {} : await measureSpeed(site);
site.close();
if (values.chart) fs.writeFileSync(values.chart, chart({ tokens, ms: speed }));
