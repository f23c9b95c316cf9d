// The settings with which jco bundles a plugin. It runs in the plugin's folder.

import { SourceMap } from 'node:module';
import { relative, resolve } from 'node:path';
import process from 'node:process';
import { fileURLToPath } from 'node:url';

/** @typedef {{ type: string, code: string, map: import('node:module').SourceMapPayload }} Chunk */

/** The engine knows no source maps, so the bundle gets a table of where each of its lines came from. */
const places = {
  name: 'kashsearch-places',
  /** @type {(options: unknown, bundle: Record<string, Chunk>) => void} */
  generateBundle(_, bundle) {
    for (const [name, chunk] of Object.entries(bundle)) {
      if (name.endsWith('.map')) delete bundle[name];
      if (chunk.type !== 'chunk') continue;
      const map = new SourceMap({ ...chunk.map });
      const table = chunk.code.split('\n').map((text, line) => {
        const entry = map.findEntry(line, text.length);
        // A line that the bundler added has no entry of its own, and gets the one before it.
        if (!('originalSource' in entry) || entry.generatedLine !== line) return null;
        if (entry.originalSource.startsWith('.kashsearch')) return null;
        return `${entry.originalSource}, line ${entry.originalLine + 1}`;
      });
      chunk.code += `\nglobalThis.kashsearchPlaces = ${JSON.stringify(table)};\n`;
    }
  },
};

export default {
  plugins: [places],
  resolve: { alias: { kashsearch: fileURLToPath(new URL('kashsearch.js', import.meta.url)) } },
  output: {
    sourcemap: 'hidden',
    /** @type {(source: string, map: string) => string} */
    sourcemapPathTransform: (source, map) => relative(process.cwd(), resolve(map, '..', source)),
  },
};
