import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { noImportCycle } from './tools/lint/no-import-cycle.mjs';
import { vocabulary } from './tools/lint/vocabulary.mjs';

// What each package may import besides core. docs/concepts/architecture.md explains the layers.
const allowedImports = {
  core: [],
  'table-io': [],
  metrics: [],
  'linalg-core': [],
  'de-optimizer': [],
  'os-elm': ['linalg-core'],
  'relation-data': ['table-io'],
  'dataset-thangka': ['relation-data'],
  'nn-runtime': [],
  'text-encoder': ['nn-runtime'],
  'relext-nt': ['relation-data', 'text-encoder', 'nn-runtime', 'metrics'],
  'video-io': ['table-io'],
  inspection: ['video-io', 'table-io', 'metrics'],
  'cvae-loc': ['inspection', 'video-io', 'nn-runtime', 'table-io', 'metrics'],
  'video-queue': ['cvae-loc'],
  'hazard-id': ['os-elm', 'de-optimizer', 'linalg-core', 'table-io', 'metrics'],
  'example-data': ['table-io', 'relation-data', 'dataset-thangka'],
};

const depConstraints = [
  ...Object.entries(allowedImports).map(([name, allowed]) => ({
    sourceTag: `scope:${name}`,
    onlyDependOnLibsWithTags: ['core', ...allowed].map((other) => `scope:${other}`),
  })),
  { sourceTag: 'type:app', onlyDependOnLibsWithTags: ['type:package', 'type:app'] },
  { sourceTag: 'type:tool', onlyDependOnLibsWithTags: ['type:package', 'type:app', 'type:tool'] },
];

// Names that the user docs show, which the vocabulary rule accepts. Do not add new names.
const documentedNames = [
  'isModelFolder',
  'stageFolder',
  'openDesk',
  'ReviewDesk',
  'TextPiece',
  'pieces',
  'tidyName',
  'entitiesOf',
  'shortfall',
  'rowOf',
  'factsOf',
  'statisticsOf',
  'facts',
];

const rules = { 'no-import-cycle': noImportCycle, vocabulary };

export default tseslint.config(
  { ignores: ['**/dist', '.nx', '**/.venv'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: globals.node },
    plugins: { fewlabel: { rules } },
    rules: { 'fewlabel/vocabulary': ['error', documentedNames] },
  },
  {
    files: ['**/src/**/*.{ts,tsx}'],
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': ['error', { depConstraints }],
      'fewlabel/no-import-cycle': 'error',
      'no-restricted-syntax': [
        'error',
        { selector: 'TSAsExpression > TSNeverKeyword', message: 'Declare the type instead.' },
        {
          selector:
            'NewExpression[callee.name="FewlabelError"] > :matches(Literal, TemplateLiteral, BinaryExpression):nth-child(2)',
          message:
            "Use a message from the package's catalog, so that it has a code and parameters.",
        },
      ],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  { files: ['packages/*/src/**/*.ts'], rules: { 'no-console': 'error' } },
  { files: ['**/test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
);
