import js from '@eslint/js';
import prettier from 'eslint-config-prettier';
import vue from 'eslint-plugin-vue';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** A folder imports only from those before it. */
const LAYERS = ['engine', 'scenario', 'analysis', 'workbench', 'cli', 'main', 'preload', 'renderer'];
const PURE = LAYERS.slice(0, 3);

const layerRules = LAYERS.map((layer, index) => {
  const from = (folders) => `^(\\.\\./)+(${folders.join('|')})/`;
  const patterns = [];
  if (index < LAYERS.length - 1) {
    patterns.push({ regex: from(LAYERS.slice(index + 1)), message: `${layer} cannot import from a later layer.` });
  }
  if (layer === 'renderer') {
    patterns.push({ regex: from(LAYERS.slice(3, -1)), allowTypeImports: true, message: 'The page takes only types.' });
  }
  if (layer !== 'main' && layer !== 'preload')
    patterns.push({ regex: '^electron$', message: 'Only for main and preload.' });
  return { files: [`src/${layer}/**`], rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] } };
});

const UNREPEATABLE = [
  { object: 'Math', property: 'random', message: 'Draw from a seeded stream.' },
  { object: 'Date', property: 'now', message: 'Pure code has no clock.' },
];
const POW = 'Its last bit differs between Node versions; use power().';

export default defineConfig(
  { ignores: ['out', 'dist', 'test-results'] },
  js.configs.recommended,
  typescript.configs.strict,
  vue.configs['flat/recommended'],
  prettier,
  { files: ['**/*.js'], languageOptions: { globals: globals.node } },
  {
    files: ['**/*.vue'],
    languageOptions: { globals: globals.browser, parserOptions: { parser: typescript.parser } },
    rules: { 'vue/require-default-prop': 'off', 'vue/no-undef-components': 'error' },
  },
  {
    files: ['src/**'],
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  { files: ['tests/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  layerRules,
  { files: PURE.map((layer) => `src/${layer}/**`), rules: { 'no-restricted-properties': ['error', ...UNREPEATABLE] } },
  {
    files: ['src/engine/**'],
    rules: {
      'no-restricted-properties': ['error', ...UNREPEATABLE, { object: 'Math', property: 'pow', message: POW }],
      'no-restricted-syntax': ['error', { selector: '[operator=/^\\*\\*/]', message: POW }],
    },
  },
);
