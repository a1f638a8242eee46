import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** The pure layers of lib/ and their folders, in the order that data flows. */
const PURE_LAYERS = {
  model: ['inputs', 'snapshot', 'config', 'links', 'audit-log', 'examples'],
  analysis: [
    'admission',
    'errors',
    'health',
    'coverage',
    'ownership',
    'calls',
    'outcome',
    'fixes',
    'requirements',
    'checks',
    'report',
  ],
  questions: [
    'simulator',
    'triage',
    'audit-log',
    'traffic',
    'migration',
    'versions',
    'diff',
    'what-if',
    'changes',
    'fleet',
  ],
  present: ['exports', 'views'],
};

/** Each may import only those before it. */
const PURE_FOLDERS = [
  'base',
  ...Object.entries(PURE_LAYERS).flatMap(([layer, folders]) =>
    folders.map((folder) => `${layer}/${folder}`),
  ),
];

/** The modules of lib/ that are light enough for a browser. Of the rest it takes only types. */
const BROWSER_MODULES = [
  'analysis/checks/(families|severity)',
  'analysis/errors/limit',
  'analysis/fixes/kubectl',
  'base/(collections|memoize|names|time|words)',
  'client/.+',
  'model/links/links',
  'model/snapshot/(enforcement|snapshot)',
  'present/exports/audit-log/tables',
  'present/exports/version-removal',
  'present/views/missing',
  'questions/traffic/measures',
  'server/auth/paths',
];

const TESTS = ['**/*.test.ts', '**/fixtures/**', 'e2e/**'];

const KUBERNETES_CLIENT = {
  regex: '^@kubernetes/client-node',
  allowTypeImports: true,
  message: 'Only lib/sources/cluster talks to a cluster.',
};
const PARENT_FOLDER = { regex: '^\\.\\./', message: 'Write @/ and the path from the top.' };
const INPUT_OUTPUT = {
  regex: '^node:(?!crypto$|util$|url$|path$|zlib$)',
  message: 'Analysis takes no network or disk.',
};

const WHOLE_OF_ZOD = {
  selector: 'ImportDeclaration[source.value="zod"] > ImportSpecifier[imported.name="z"]',
  message: 'Write `import * as z`, or every command loads all of zod and its translations.',
};

const ONE_STATE = 'Only lib/analysis/calls/state.ts decides whether calls fail. Use callStateOf.';
/** These name a backend's faults or add up its failures, and decide nothing by them. */
const SHOW_FAULTS = [
  'lib/analysis/checks/{backends/outage,crds/conversion-unreachable}.ts',
  'lib/questions/changes/backend-changes.ts',
  'lib/present/views/webhooks.ts',
];
const SHOW_FAILURES = ['lib/questions/{changes/failed-calls,traffic/status}.ts'];

function onlyFrom(folders) {
  return {
    regex: `^@/(?!package.json$|lib/(${folders.join('|')})(/|$))`,
    message: 'Data flows one way: see docs/architecture.md.',
  };
}

function restrictImports(files, ...patterns) {
  return {
    files,
    ignores: TESTS,
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        { patterns: [PARENT_FOLDER, ...patterns] },
      ],
    },
  };
}

const SOURCES = onlyFrom(['base', 'model', 'sources']);
const SERVER_FOLDERS = [...PURE_FOLDERS, 'sources', 'server'];

export default defineConfig(
  globalIgnores(['dist', '.next', 'test-results', 'next-env.d.ts']),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: { process: 'readonly' } },
    rules: {
      eqeqeq: 'error',
      curly: ['error', 'multi-line'],
      'no-nested-ternary': 'error',
      'no-restricted-syntax': ['error', WHOLE_OF_ZOD],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['{app,components,lib,scripts}/**/*.{ts,tsx}'],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
    },
  },
  { files: ['{app,components,lib/client}/**'], ...reactHooks.configs.flat.recommended },

  ...PURE_FOLDERS.map((folder, index) =>
    restrictImports(
      [`lib/${folder}/**`],
      onlyFrom(PURE_FOLDERS.slice(0, index + 1)),
      KUBERNETES_CLIENT,
      INPUT_OUTPUT,
    ),
  ),
  {
    files: PURE_FOLDERS.map((folder) => `lib/${folder}/**`),
    ignores: TESTS,
    rules: {
      'no-restricted-globals': ['error', 'fetch', 'process', 'performance'],
      'no-restricted-syntax': [
        'error',
        WHOLE_OF_ZOD,
        {
          selector:
            'NewExpression[callee.name="Date"][arguments.length=0], MemberExpression[object.name="Date"][property.name="now"]',
          message: 'Analysis takes no clock: use the time of the snapshot.',
        },
      ],
    },
  },
  {
    files: ['{app,components,lib}/**'],
    ignores: [...TESTS, 'lib/analysis/{calls,health}/**', 'lib/sources/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            { regex: '/calls/(sources/|standing$)', message: ONE_STATE },
            { regex: '/call-counts$', importNames: ['failuresIn'], message: ONE_STATE },
          ],
        },
      ],
      'no-restricted-properties': ['error', { property: 'faults', message: ONE_STATE }],
    },
  },
  { files: SHOW_FAULTS, rules: { 'no-restricted-properties': 'off' } },
  { files: SHOW_FAILURES, rules: { 'no-restricted-imports': 'off' } },
  restrictImports(['lib/sources/**'], SOURCES, KUBERNETES_CLIENT),
  restrictImports(['lib/sources/cluster/**'], SOURCES),
  restrictImports(['lib/server/**'], onlyFrom(SERVER_FOLDERS), KUBERNETES_CLIENT),
  restrictImports(['lib/cli/**'], onlyFrom([...SERVER_FOLDERS, 'cli']), KUBERNETES_CLIENT),
  restrictImports(['components/**', 'lib/client/**'], KUBERNETES_CLIENT, {
    regex: `^@/lib/(?!(${BROWSER_MODULES.join('|')})$)`,
    allowTypeImports: true,
    message: 'Pages draw what a view gives them. Compute it in lib/present/views.',
  }),
  restrictImports(['app/**'], KUBERNETES_CLIENT, {
    regex: '^@/lib/(?!(server/runtime|server/auth/paths|model/links/links|client/query-keys)$)',
    allowTypeImports: true,
    message: 'Routes reach the server through api(), so that there is one copy of it.',
  }),
);
