// Serves pages on loopback.

import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';

/**
 * @typedef {{type: string, body: string | Buffer}} File
 * @typedef {object} Page
 * @property {string} html
 * @property {Map<string, File>} [files] Its style sheets and images, by paths that start with /files/.
 * @typedef {object} Site
 * @property {string} origin
 * @property {Map<string, string>} pages The address of each page, by its name.
 * @property {unknown[]} reports The JSON that was posted to /report.
 * @property {() => void} close
 */

const HTML = 'text/html; charset=utf-8';
/** No policy stops a page from leaving by this tag. */
const REFRESH = /<meta\b[^>]*http-equiv=["']?refresh[^>]*>/gi;

/**
 * @param {Map<string, Page>} pages They run no script and load only their own files, so every tool sees the same thing.
 * @param {Record<string, string>} [scripted] The HTML of pages that may run scripts, by path.
 * @returns {Promise<Site>}
 */
export async function serve(pages, scripted = {}) {
  const pathOf = (/** @type {string} */ name) => `/pages/${encodeURIComponent(name)}`;
  /** @type {Map<string, File>} */
  const routes = new Map(Object.entries(scripted).map(([path, body]) => [path, { type: HTML, body }]));
  for (const [name, { html, files = [] }] of pages) {
    routes.set(pathOf(name), { type: HTML, body: html.replace(REFRESH, '') });
    for (const [path, file] of files) routes.set(path, file);
  }

  const server = http.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
  const policy = [
    "default-src 'none'",
    "form-action 'none'",
    `style-src 'unsafe-inline' ${origin}/files/`,
    `img-src data: ${origin}/files/`,
    `connect-src ${origin}/report`,
  ].join('; ');

  /** @type {unknown[]} */
  const reports = [];
  server.on('request', async (request, response) => {
    const { url = '' } = request;
    if (url === '/report') reports.push(await json(request));
    if (url.startsWith('/pages/')) response.setHeader('content-security-policy', policy);
    const file = routes.get(url);
    response.writeHead(file ? 200 : 204, { 'content-type': file?.type ?? HTML }).end(file?.body);
  });
  return {
    origin,
    pages: new Map([...pages.keys()].map((name) => [name, origin + pathOf(name)])),
    reports,
    close: () => server.close().closeAllConnections(),
  };
}
