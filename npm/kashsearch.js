#!/usr/bin/env node
// Starts the binary that npm chose for this platform from among the optional dependencies. Nothing is downloaded.
import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { constants } from 'node:os';

const require = createRequire(import.meta.url);
const binaryPackage = `kashsearch-${process.platform}-${process.arch}`;
const extension = process.platform === 'win32' ? '.exe' : '';

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

/**
 * Fails if this system's C library cannot run a Linux binary. Asking is slow, so this is done only after a failure.
 * @param {string} [needed] The oldest version of glibc that will do.
 */
function checkGlibc(needed = '0') {
  if (process.platform !== 'linux') return;
  // The report would look up the name of every open socket's peer.
  Reflect.set(process.report, 'excludeNetwork', true);
  /** @type {string | undefined} */
  const found = Reflect.get(process.report.getReport(), 'header').glibcVersionRuntime;
  const advice = 'Build KashSearch here with cargo instead.';
  if (!found) fail(`${binaryPackage} needs glibc, and this system has another C library, such as musl. ${advice}`);
  if (found.localeCompare(needed, 'en', { numeric: true }) < 0)
    fail(`${binaryPackage} needs glibc ${needed} or newer, and this system has ${found}. ${advice}`);
}

/** @returns {string} */
function findBinary() {
  try {
    return require.resolve(`${binaryPackage}/kashsearch${extension}`);
  } catch {
    checkGlibc();
    return fail(
      `the package ${binaryPackage} is not installed. Install kashsearch again without --omit=optional or, ` +
        'if there is no build for this platform, install it with cargo.',
    );
  }
}

const binary = findBinary();
const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit' });

// A client that stops the launcher means to stop the server.
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  process.on(signal, () => child.kill(signal));
}
child.on('error', (error) => {
  checkGlibc();
  fail(`cannot start ${binary}: ${error.message}`);
});
child.on('exit', (code, signal) => {
  // The loader refuses a binary with one of these.
  const needed = (code === 1 || code === 127) && require(`${binaryPackage}/package.json`).engines?.glibc;
  if (needed) checkGlibc(needed.replace('>=', ''));
  process.exit(signal ? 128 + constants.signals[signal] : code);
});
