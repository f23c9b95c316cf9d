// Bundles the modules in host/browser/src/scripts. A page takes only a classic script, so each bundle is one function.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

import { buildSync } from 'esbuild';

const CRATE = fileURLToPath(new URL('../../host/browser', import.meta.url));
const SOURCES = join(CRATE, 'src/scripts');

/**
 * An entry point that runs a module for its effects.
 * @param {string} module
 */
const running = (module) => `import './${module}';`;

/**
 * An entry point that calls a function which a module exports.
 * @param {string} module
 * @param {string} name
 */
const calling = (module, name) => `import { ${name} } from './${module}'; bundleResult = ${name}(bundleArgument);`;

/** The entry point of each bundle. */
const BUNDLES = {
  'agent.js': running('agent/main.js'),
  'hooks.js': running('hooks/main.js'),
  'restricted.js': running('restricted.js'),
  'restore.js': calling('storage.js', 'restore'),
  'save.js': calling('saving.js', 'save'),
  'show.js': calling('show.js', 'show'),
};

/**
 * @param {string} entry
 * @returns {{text: string, modules: string[]}}
 */
function bundle(entry) {
  const { outputFiles, metafile } = buildSync({
    stdin: { contents: entry, resolveDir: SOURCES },
    absWorkingDir: SOURCES,
    bundle: true,
    // With nothing exported this is plain statements, free of helpers that would rely on the page's built-ins.
    format: 'esm',
    banner: { js: 'function (bundleArgument) { "use strict"; let bundleResult;' },
    footer: { js: 'return bundleResult; }' },
    // Names stay, for the sake of error messages and profiles.
    minifyWhitespace: true,
    metafile: true,
    write: false,
  });
  return { text: outputFiles[0].text, modules: Object.keys(metafile.inputs).map(normalize) };
}

/** @param {string} message */
function complain(message) {
  console.error(`error: ${message}`);
  process.exitCode = 1;
}

const { values } = parseArgs({ options: { check: { type: 'boolean' } } });
const unused = new Set(readdirSync(SOURCES, { recursive: true, encoding: 'utf8' }).filter((it) => it.endsWith('.js')));
mkdirSync(join(CRATE, 'dist'), { recursive: true });
for (const [name, entry] of Object.entries(BUNDLES)) {
  const [path, { text, modules }] = [join(CRATE, 'dist', name), bundle(entry)];
  for (const module of modules) unused.delete(module);
  // An untouched file spares the crate a rebuild.
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
  if (values.check) complain(`host/browser/dist/${name} is stale; run scripts/build-page-scripts`);
  else writeFileSync(path, text);
}
for (const module of unused) complain(`${module} is in no bundle, since nothing imports it`);
