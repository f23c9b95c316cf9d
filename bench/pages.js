// usage: scripts/bench pages FOLDER
// How much of what a person sees is in a page's first view, and whether any control can be clicked by its label.
// FOLDER is a clone of reworkd/bananalyzer, or holds .html or .html.gz files. Each miss is printed.

import { kashsearch, overStdio } from './lib/clients.js';
import { fixed, printTable } from './lib/figures.js';
import { savedPages } from './lib/sets.js';
import { serve } from './lib/site.js';
import { survey } from './pages/survey.js';

/** A view cuts long labels, so only this many letters and digits are looked for. */
const PREFIX = 16;

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('give a FOLDER');
const site = await serve(savedPages(folder));
const server = await overStdio(kashsearch);

/** @type {(tool: string, input: Record<string, unknown>) => Promise<string>} */
async function must(tool, input) {
  const { text, isError } = await server.call(tool, input);
  if (isError) throw new Error(`${tool} failed: ${text}`);
  return text;
}

/** Capitals may lose their accents, so marks are dropped too. @param {string} text */
const squeeze = (text) =>
  text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[^\p{L}\p{N}]/gu, '');
const [shown, named, right, wrong] = /** @type {boolean[][]} */ ([[], [], [], []]);

for (const [name, url] of site.pages) {
  const view = squeeze(await must('navigate', { url }));
  await must('inject', { js: `(${survey})()` });
  const { screen, headings, targets } = /** @type {import('./pages/survey.js').Survey} */ (site.reports.pop());

  const isInView = (/** @type {string} */ label) => {
    const found = view.includes(squeeze(label).slice(0, PREFIX));
    if (!found) console.error(`${name}: the view lacks "${label}"`);
    return found;
  };
  shown.push(...screen.map(isInView));
  named.push(...headings.map(isInView));

  for (const [index, label] of targets.entries()) {
    const { text } = await server.call('act', { intent: `click "${label}"` });
    const clicks = /** @type {number[][]} */ (site.reports.splice(0));
    const isWrong = clicks.some((click) => !click.includes(index));
    wrong.push(isWrong);
    right.push(clicks.length > 0 && !isWrong);
    if (!right.at(-1))
      console.error(`${name}: ${isWrong ? 'wrong' : 'no'} click for "${label}": ${text.split('\n')[0]}`);
  }
}
await server.close();
site.close();

/** @type {(measure: string, outcomes: boolean[]) => (string | number)[]} */
function row(measure, outcomes) {
  const count = outcomes.filter(Boolean).length;
  return [measure, count, outcomes.length, outcomes.length ? `${fixed((100 * count) / outcomes.length, 1)}%` : ''];
}
printTable(
  [`On ${site.pages.size} pages`, 'Count', 'Out of', 'Share'],
  [
    row('Links and buttons of the first screen that the view shows', shown),
    row('Main headings that it names', named),
    row('Controls anywhere that are clicked by their label', right),
    row('Clicks on a wrong element', wrong),
  ],
);
