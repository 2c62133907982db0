import js from '@eslint/js';
import globals from 'globals';

/** What a vat has beyond the language. */
const VAT = ['assert', 'Base64', 'Compartment', 'HandledPromise', 'harden', 'VatData'];

export default [
  js.configs.recommended,
  {
    languageOptions: {
      globals: { ...globals.nodeBuiltin, ...Object.fromEntries(VAT.map(name => [name, false])) },
    },
    rules: {
      eqeqeq: 'error',
      'no-unused-vars': ['error', { argsIgnorePattern: '^_', varsIgnorePattern: '^_' }],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  { files: ['**/dashboard/*.js'], languageOptions: { globals: globals.browser } },
];
