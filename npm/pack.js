// Packs the npm tarballs: the launcher, and one package for each binary given, or else for one built here.
import { execFileSync, execSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
/** Node's names for a system and a processor. */
const PLATFORMS = ['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-x64', 'win32-arm64', 'win32-x64'];
const USAGE = `usage: node npm/pack.js [--out DIR] [PLATFORM=BINARY...]\nplatforms: ${PLATFORMS.join(', ')}`;

/**
 * Cargo's manifest is the one source of these fields.
 * @returns {{version: string, description: string, license: string}}
 */
function crateFields() {
  const metadata = execFileSync('cargo', ['metadata', '--no-deps', '--format-version=1'], { cwd: ROOT });
  /** @type {{name: string, version: string, description: string, license: string}[]} */
  const packages = JSON.parse(metadata.toString()).packages;
  const [{ version, description, license }] = packages.filter(({ name }) => name === 'kashsearch');
  return { version, description, license };
}

/**
 * @param {string} out The folder for the tarball.
 * @param {object} manifest
 * @param {Record<string, string>} documents The source of each file, by its name in the package.
 * @param {[name: string, source: string]} program
 * @returns {string} The tarball.
 */
function pack(out, manifest, documents, program) {
  const folder = mkdtempSync(join(tmpdir(), 'kashsearch-npm-'));
  try {
    for (const [name, source] of [...Object.entries(documents), program]) copyFileSync(source, join(folder, name));
    chmodSync(join(folder, program[0]), 0o755);
    writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
    // Through a shell, since npm is a batch file on Windows.
    const tarball = execSync('npm pack --silent', { cwd: folder }).toString().trim();
    copyFileSync(join(folder, tarball), join(out, tarball));
    return join(out, tarball);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * Declares the glibc that a Linux binary needs, which is the newest that it names. A static one needs none.
 * @param {string} binary
 * @returns {{libc?: string[], engines?: {glibc: string}}}
 */
function libcFields(binary) {
  const versions = readFileSync(binary, 'latin1').match(/(?<=\0GLIBC_)\d+(\.\d+)+(?=\0)/g);
  const newest = versions?.sort(new Intl.Collator('en', { numeric: true }).compare).at(-1);
  return newest ? { libc: ['glibc'], engines: { glibc: `>=${newest}` } } : {};
}

/** @returns {string} The release binary for this machine. */
function build() {
  const flags = ['--release', '--locked', '--bin=kashsearch', '--message-format=json-render-diagnostics'];
  const log = execFileSync('cargo', ['build', ...flags], { cwd: ROOT, stdio: [0, 'pipe', 2], maxBuffer: Infinity });
  const messages = log.toString().trim().split('\n');
  return messages.map((line) => JSON.parse(line).executable).findLast(Boolean);
}

/**
 * @param {string} argument
 * @returns {[platform: string, binary: string]}
 */
function parseBinary(argument) {
  const [, platform, binary] = /^([^=]*)=(.+)$/.exec(argument) ?? [];
  if (!PLATFORMS.includes(platform)) throw new Error(`${argument} is not PLATFORM=BINARY\n${USAGE}`);
  return [platform, binary];
}

function main() {
  const { values, positionals } = parseArgs({ options: { out: { type: 'string' } }, allowPositionals: true });
  const given = positionals.length > 0 ? positionals : [`${process.platform}-${process.arch}=${build()}`];
  const out = resolve(values.out ?? join(ROOT, 'dist'));
  const crate = crateFields();
  const licence = { LICENSE: join(ROOT, 'LICENSE') };
  mkdirSync(out, { recursive: true });

  for (const [platform, binary] of given.map(parseBinary)) {
    const [os, cpu] = platform.split('-');
    const manifest = { name: `kashsearch-${platform}`, ...crate, os: [os], cpu: [cpu], preferUnplugged: true };
    if (os === 'linux') Object.assign(manifest, libcFields(binary));
    console.log(pack(out, manifest, licence, [os === 'win32' ? 'kashsearch.exe' : 'kashsearch', binary]));
  }
  const launcher = {
    name: 'kashsearch',
    ...crate,
    // The MCP registry accepts an entry only if the package names it.
    mcpName: JSON.parse(readFileSync(join(ROOT, 'server.json'), 'utf8')).name,
    keywords: ['mcp', 'browser', 'agent', 'automation'],
    type: 'module',
    bin: { kashsearch: 'kashsearch.js' },
    engines: { node: '>=18' },
    optionalDependencies: Object.fromEntries(PLATFORMS.map((platform) => [`kashsearch-${platform}`, crate.version])),
  };
  const documents = { ...licence, 'README.md': join(ROOT, 'npm/README.md') };
  console.log(pack(out, launcher, documents, ['kashsearch.js', join(ROOT, 'npm/kashsearch.js')]));
}

try {
  main();
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 2;
}
