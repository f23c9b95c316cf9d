#!/usr/bin/env node
// Starts the binary that npm chose for this platform from among the optional dependencies. Nothing is downloaded.
import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { constants } from 'node:os';

const platform = `${process.platform}-${process.arch}`;
const extension = process.platform === 'win32' ? '.exe' : '';

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

/** @returns {string} */
function findBinary() {
  try {
    return createRequire(import.meta.url).resolve(`kashsearch-${platform}/kashsearch${extension}`);
  } catch {
    return fail(
      `the package kashsearch-${platform} is not installed. Install kashsearch again without --omit=optional or, ` +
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
child.on('error', (error) => fail(`cannot start ${binary}: ${error.message}`));
child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
