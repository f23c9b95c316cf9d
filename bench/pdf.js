// usage: scripts/bench pdf
// The time from `navigate` to the view of a PDF, for files of more and more pages.

import { once } from 'node:events';
import http from 'node:http';
import { kashsearch, overStdio } from './lib/clients.js';
import { median, printTable } from './lib/figures.js';

const SIZES = [10, 100, 1000];
const RUNS = 5;
const LINES = 40;

/** @param {number} pages */
function pdf(pages) {
  const numbers = Array.from({ length: pages }, (_, index) => 4 + 2 * index);
  const line = (/** @type {number} */ n) =>
    `(Line ${n} of a report on the river, its weirs, its mills and its otters.) '`;
  const stream = `BT /F 11 Tf 14 TL 72 740 Td ${Array.from({ length: LINES }, (_, n) => line(n)).join(' ')} ET`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages}/Kids[${numbers.map((number) => `${number} 0 R`).join(' ')}]>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    ...numbers.flatMap((number) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${number + 1} 0 R>>`,
      `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
    ]),
  ];
  let [file, table] = ['%PDF-1.4\n', '0000000000 65535 f \n'];
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  return `${file}xref\n0 ${size}\n${table}trailer\n<</Size ${size}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`;
}

const files = new Map([1, ...SIZES].map((pages) => [`/${pages}.pdf`, pdf(pages)]));
const site = http.createServer(({ url = '' }, response) => {
  response.writeHead(files.has(url) ? 200 : 204, { 'content-type': 'application/pdf' }).end(files.get(url));
});
await once(site.listen(0, '127.0.0.1'), 'listening');
const { port } = /** @type {import('node:net').AddressInfo} */ (site.address());
const server = await overStdio(kashsearch);

/** @type {(pages: number) => Promise<number>} */
async function open(pages) {
  const { ms, text: view } = await server.call('navigate', { url: `http://127.0.0.1:${port}/${pages}.pdf` });
  // On a slow machine, the first reply tells the agent to try again.
  if (view.includes('still compiling')) return ms + (await open(pages));
  const { text } = await server.call('find', { keyword: 'Line 0 of', skip: pages - 1 });
  if (!text.startsWith(`${pages} of ${pages} on page ${pages}`)) throw new Error(`not all was read: ${text}`);
  return ms;
}

await server.call('navigate', { url: 'about:blank' });
const rows = [['The first ever, of one page, compilation included', await open(1)]];
for (const pages of SIZES) {
  const times = [];
  while (times.length < RUNS) times.push(await open(pages));
  rows.push([`${pages.toLocaleString('en')} pages`, median(times)]);
}
printTable(['PDF', 'Milliseconds'], rows);
await server.close();
site.close().closeAllConnections();
