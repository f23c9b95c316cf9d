// Serves the pages on loopback.

import { once } from 'node:events';
import http from 'node:http';
import { COUNTER, largePage } from './pages.js';

/** A saved page runs no script and fetches nothing, so every tool sees the same thing. */
const INERT = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/** @typedef {{origin: string, pages: Map<string, string>, close: () => void}} Site */

/**
 * @param {Map<string, string | Buffer>} pages
 * @returns {Promise<Site>} The site, with the address of each page by its name.
 */
export async function serve(pages) {
  const timed = new Map([
    ['/counter', COUNTER],
    ['/5000', largePage(5000)],
    ['/50000', largePage(50000)],
  ]);
  const inert = new Map([...pages].map(([name, html]) => [`/pages/${encodeURIComponent(name)}`, html]));
  const server = http.createServer(({ url = '' }, response) => {
    const body = timed.get(url) ?? inert.get(url);
    if (inert.has(url)) response.setHeader('content-security-policy', INERT);
    response.writeHead(body ? 200 : 204, { 'content-type': 'text/html; charset=utf-8' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
  return {
    origin,
    pages: new Map([...pages.keys()].map((name) => [name, `${origin}/pages/${encodeURIComponent(name)}`])),
    close: () => server.close().closeAllConnections(),
  };
}
