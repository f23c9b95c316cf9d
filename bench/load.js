// usage: scripts/bench load [--clients 25] [--rounds 3] [--only kashsearch|playwright-http|playwright-stdio]...
// Many clients at once, each signing in and placing orders: calls per second, and memory per session.
// It fails if a call to KashSearch fails, if its clients' data mix, or if one client's page holds up the others.

import { parseArgs } from 'node:util';
import { kashsearch, overHttp, overStdio, playwright } from './lib/clients.js';
import { fixed, machine, median, printTable } from './lib/figures.js';
import { usage } from './lib/usage.js';
import { kashsearchJob, playwrightJob } from './load/jobs.js';
import { startShop } from './load/site.js';

/**
 * @typedef {import('./lib/clients.js').Session} Session
 * @typedef {import('./lib/clients.js').Program} Program
 * @typedef {import('./load/jobs.js').Job} Job
 * @typedef {{open: () => Promise<Session>, pids: number[], stop: () => Promise<void>}} Deployment
 */

/** @type {(program: Program) => Promise<Deployment>} */
async function oneServer(program) {
  const { pid, connect, stop } = await overHttp(program);
  return { open: connect, pids: [pid], stop };
}

/** @type {(program: Program) => Promise<Deployment>} */
async function serverEach(program) {
  /** @type {number[]} */
  const pids = [];
  const open = async () => {
    const session = await overStdio(program);
    pids.push(session.pid);
    return session;
  };
  return { open, pids, stop: async () => {} };
}

/** @type {Record<string, {title: string, deploy: () => Promise<Deployment>, job: Job}>} */
const TOOLS = {
  kashsearch: { title: 'KashSearch', deploy: () => oneServer(kashsearch), job: kashsearchJob },
  'playwright-http': { title: 'Playwright MCP, one server', deploy: () => oneServer(playwright), job: playwrightJob },
  'playwright-stdio': {
    title: 'Playwright MCP, a server each',
    deploy: () => serverEach(playwright),
    job: playwrightJob,
  },
};

const { values } = parseArgs({
  options: {
    clients: { type: 'string', default: '25' },
    rounds: { type: 'string', default: '3' },
    only: { type: 'string', multiple: true, default: Object.keys(TOOLS) },
  },
});
const [clients, rounds] = [Number(values.clients), Number(values.rounds)];
if (!(clients >= 3 && clients <= 50 && rounds >= 1 && rounds <= 100) || !values.only.every((name) => name in TOOLS)) {
  throw new Error(`--clients is from 3 to 50, --rounds from 1 to 100, and --only one of ${Object.keys(TOOLS)}`);
}

/**
 * Has all sessions do their jobs at once, and checks what the shop received.
 * @param {Session[]} sessions
 * @param {Job} job
 * @param {number} rounds
 */
async function work(sessions, job, rounds) {
  const shop = await startShop();
  /** @type {{ms: number, endedAt: number}[]} */
  const calls = [];
  /** @type {string[]} */
  const failures = [];
  /** @type {(session: Session, index: number) => Promise<void>} */
  const doJobs = async (session, index) => {
    for (let round = 0; round < rounds; round++) {
      for (const [tool, input, expected = ''] of job(shop.origin, `u${index}x`, `u${index}x-${round}`)) {
        const { text, isError, ms } = await session.call(tool, input);
        calls.push({ ms, endedAt: performance.now() });
        if (isError || !text.includes(expected)) failures.push(`client ${index}, ${tool}: ${text.slice(0, 300)}`);
      }
    }
  };
  const began = performance.now();
  await Promise.all(sessions.map(doJobs));
  const seconds = (performance.now() - began) / 1000;
  shop.close();

  const own = shop.orders.filter(({ user, reference }) => reference.startsWith(`${user}-`));
  const whole = new Set(own.filter(({ size, gift }) => size === 'Large' && gift).map(({ reference }) => reference));
  const crossTalk =
    shop.orders.filter((order) => order.reference && !own.includes(order)).length + shop.strangers.length;
  failures.slice(0, 3).forEach((failure) => console.error(failure));
  return { calls, seconds, failed: failures.length, crossTalk, lost: sessions.length * rounds - whole.size };
}

/**
 * Freezes one client's page and leaves a dialog open in another's, while the rest do a job.
 * @param {Session[]} sessions
 */
async function workBesideTrouble(sessions) {
  const shop = await startShop();
  const [frozen, asked] = sessions.slice(-2);
  await Promise.all([frozen, asked].map((session) => session.call('navigate', { url: `${shop.origin}/trouble` })));
  await asked.call('act', { intent: 'click Ask' });
  const freeze = frozen.call('act', { intent: 'click Freeze' }).then(() => performance.now());
  const { calls, failed, crossTalk, lost } = await work(sessions.slice(0, -2), kashsearchJob, 1);
  const thawedAt = await freeze;
  shop.close();
  const meanwhile = calls.filter(({ endedAt }) => endedAt < thawedAt).length;
  const slowest = Math.round(Math.max(...calls.map(({ ms }) => ms)));
  console.log(
    `Beside a frozen page and an open dialog, ${meanwhile} of ${calls.length} calls ended during the freeze;`,
  );
  console.log(`the slowest took ${slowest} ms and ${failed} failed.`);
  return failed + crossTalk + lost === 0 && meanwhile >= sessions.length;
}

/** @param {string} name */
async function measure(name) {
  const { deploy, job } = TOOLS[name];
  const { open, pids, stop } = await deploy();
  /** @type {Session[]} */
  const sessions = [];
  /** @type {ReturnType<typeof usage>[]} */
  const growth = [];
  // One by one, so that the rate below is that of running sessions, and not of starting browsers.
  const shop = await startShop();
  while (sessions.length < clients) {
    const session = await open();
    const [[tool, input]] = job(shop.origin, '', '');
    await session.call(tool, input);
    if ([1, clients].includes(sessions.push(session))) growth.push(usage(pids));
  }
  shop.close();

  const { calls, seconds, failed, crossTalk, lost } = await work(sessions, job, rounds);
  const { memoryMB, dataMB, processes, cpuSeconds } = usage(pids);
  const times = calls.map(({ ms }) => ms);
  if (name === 'kashsearch' && (failed + crossTalk + lost > 0 || !(await workBesideTrouble(sessions)))) {
    process.exitCode = 1;
  }
  await Promise.all(sessions.map((session) => session.close()));
  await stop();
  return {
    'Calls per second': fixed(calls.length / seconds, 1),
    'Median call, ms': median(times),
    'Slowest call, ms': Math.max(...times),
    'Processor time per call, ms': ((cpuSeconds - growth[1].cpuSeconds) * 1000) / calls.length,
    'Memory per session, MB': memoryMB / clients,
    'The same without mapped files, MB': dataMB / clients,
    'Memory with one session, MB': growth[0].memoryMB,
    Processes: processes,
    'Failed calls': failed,
    'Orders mixed up or lost': crossTalk + lost,
  };
}

console.log(machine());
/** @type {Record<string, (string | number)[]>} */
const table = {};
for (const name of values.only) {
  for (const [figure, value] of Object.entries(await measure(name))) (table[figure] ??= [figure]).push(value);
}
printTable([`${clients} clients`, ...values.only.map((name) => TOOLS[name].title)], Object.values(table));
