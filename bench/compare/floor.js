// The floor: only the protocol calls that a job cannot do without. It reads no page and waits for nothing but `load`.

import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { chrome, surroundings } from '../lib/clients.js';

const FLAGS = [
  ...['--headless', '--remote-debugging-pipe', '--no-startup-window', '--no-first-run', '--disable-sync'],
  ...['--disable-background-networking', '--disable-component-update', '--disable-extensions'],
  '--disable-features=BackForwardCache,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxPopup',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** @returns {Promise<import('./tools.js').Tool>} */
export async function floor() {
  const { cwd, env } = surroundings();
  const browser = spawn(chrome, [...FLAGS, `--user-data-dir=${cwd}`], {
    env,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  });
  const [commands, replies] = /** @type {import('node:stream').Duplex[]} */ (browser.stdio.slice(3));
  const messages = new EventEmitter();
  let [unread, lastId] = ['', 0];
  replies.setEncoding('utf8').on('data', (chunk) => {
    const whole = (unread + chunk).split('\0');
    unread = whole.pop() ?? '';
    for (const { id, method, result } of whole.map((text) => JSON.parse(text)))
      messages.emit(`${id ?? method}`, result);
  });
  /** @type {(method: string, params: object, sessionId?: string) => Promise<any>} */
  const call = async (method, params, sessionId) => {
    commands.write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
    return (await once(messages, `${lastId}`))[0];
  };

  const { targetId } = await call('Target.createTarget', { url: 'about:blank' });
  const { sessionId } = await call('Target.attachToTarget', { targetId, flatten: true });
  const send = (/** @type {string} */ method, params = {}) => call(method, params, sessionId);
  send('Emulation.setDeviceMetricsOverride', { width: 1280, height: 720, deviceScaleFactor: 1, mobile: false });
  await send('Page.enable');

  /** @type {(expression: string) => Promise<string>} */
  const read = async (expression) => (await send('Runtime.evaluate', { expression })).result.value;
  const open = async (/** @type {string} */ url) => {
    await Promise.all([once(messages, 'Page.loadEventFired'), send('Page.navigate', { url })]);
    // Nothing can be said of a page before it is laid out.
    return read('String(document.documentElement.offsetHeight)');
  };
  const click = async () => {
    const press = { x: 20, y: 18, button: 'left', clickCount: 1 };
    await Promise.all(
      ['mousePressed', 'mouseReleased'].map((type) => send('Input.dispatchMouseEvent', { type, ...press })),
    );
    const total = await read('total.innerText');
    if (total === 'Count 0') throw new Error('the bare click missed');
    return total;
  };
  /** @type {import('./tools.js').Tool['type']} */
  const type = async (selector, keys) => {
    await read(`document.querySelector(${JSON.stringify(selector)}).focus()`);
    for (const key of keys) {
      const events = [{ type: 'keyDown', text: key }, { type: 'keyUp' }];
      await Promise.all(events.map((event) => send('Input.dispatchKeyEvent', { key, ...event })));
    }
  };
  const close = () => {
    commands.end();
    return once(browser, 'exit');
  };
  return { open, view: open, click, type, close };
}
