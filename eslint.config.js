import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';

const PAGE_SCRIPTS = ['host/**/*.js', 'tests/**/*.js'];

export default defineConfig([
  globalIgnores(['**/target/', '**/.kashsearch/', '.tools/', 'dist/', 'host/browser/dist/']),
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'], 'no-var': 'error', 'prefer-const': 'error' } },
  { files: PAGE_SCRIPTS, languageOptions: { globals: globals.browser } },
  { ignores: PAGE_SCRIPTS, languageOptions: { globals: globals.nodeBuiltin } },
]);
