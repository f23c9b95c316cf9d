// A shop on loopback with a login and an order form. It notes who ordered what, so no verdict rests on a tool's word.

import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

const LOGIN = `<h1>Sign in</h1><form method=post action=/login>
  <label>Username <input id=user name=user></label> <label>Password <input id=password name=password type=password></label>
  <button id=send>Sign in</button></form>`;
const ORDER = `<form method=post action=/order>
  <label>Reference <input id=reference name=reference></label>
  <label>Size <select id=size name=size><option>Small<option>Large</select></label>
  <label><input id=gift name=gift type=checkbox> Gift wrap</label> <button id=send>Place order</button></form>`;
const TROUBLE = `<button onclick="for (;;);">Freeze</button> <button onclick="confirm('Go on?')">Ask</button>`;

/**
 * @typedef {{user: string | undefined, reference: string, size: string, gift: string}} Order
 * @returns {Promise<{origin: string, orders: Order[], strangers: string[], close: () => void}>}
 */
export async function startShop() {
  /** @type {Order[]} */
  const orders = [];
  /**
   * The users who signed in with another's cookie.
   * @type {string[]}
   */
  const strangers = [];
  const server = http.createServer(async (request, response) => {
    const user = request.headers.cookie?.match(/user=(\w+)/)?.[1];
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    /** @type {(body: string) => void} */
    const page = (body) => void response.setHeader('Content-Type', 'text/html').end(`<!doctype html>${body}`);
    if (request.url === '/login' && form.password === `key-${form.user}`) {
      if (user && user !== form.user) strangers.push(form.user);
      response.writeHead(303, { 'Set-Cookie': `user=${form.user}`, Location: '/account' }).end();
    } else if (request.url === '/order') {
      orders.push({ user, reference: form.reference, size: form.size, gift: form.gift });
      page(`<title>Thanks ${user}</title><h1>Order placed</h1>`);
    } else if (request.url === '/account') {
      page(`<title>Account of ${user}</title><h1>New order</h1>${ORDER}`);
    } else {
      page(request.url === '/trouble' ? TROUBLE : LOGIN);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, orders, strangers, close: () => server.close().closeAllConnections() };
}
