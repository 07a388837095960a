import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// Each row of folders may import only from the rows above it.
const LAYERS = [
  ['git'],
  ['config'],
  ['model'],
  ['agents'],
  ['store'],
  ['sync'],
  ['search'],
  ['capture'],
  ['memory'],
  ['insight', 'review', 'assist'],
  ['setup'],
  ['app'],
  ['hook', 'cli', 'mcp', 'ui'],
];
const FRONT_ENDS = LAYERS.at(-1);

/** `depth` is how many folders below src/ a file lies, and so how far up it must go to leave its own. */
function layerRules(folder, row, depth) {
  const forbidden = LAYERS.slice(row)
    .flat()
    .filter(
      (other) => other !== folder && !(FRONT_ENDS.includes(folder) && FRONT_ENDS.includes(other)),
    );
  const restrictions = [];
  if (forbidden.length > 0) {
    // The selector covers static imports, re-exports and import().
    const target = String.raw`/^(\.\.\x2F){${depth}}(${forbidden.join('|')})\x2F/`;
    restrictions.push({
      selector: `[source.value=${target}]`,
      message: `src/${folder} may import only from the folders above it; see CONTRIBUTING.md.`,
    });
  }
  if (folder !== 'git') {
    restrictions.push({
      selector: '[source.value=/^isomorphic-git/]',
      message: 'Only src/git talks to git.',
    });
  }
  if (!FRONT_ENDS.includes(folder)) {
    restrictions.push({
      selector: 'MemberExpression[object.name="process"][property.name=/^std(out|err)$/]',
      message: 'Only front ends print.',
    });
  }
  return {
    files: [`src/${folder}/${'*/'.repeat(depth - 1)}*.{ts,tsx}`],
    rules: { 'no-restricted-syntax': ['error', ...restrictions] },
  };
}

export default tseslint.config(
  { ignores: ['dist', '.agents', '.tools', 'test/fixtures'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['test/**/*.ts'], extends: [tseslint.configs.recommended] },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      'no-console': 'error',
      'no-nested-ternary': 'error',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  ...LAYERS.flatMap((folders, row) =>
    folders.flatMap((folder) => [1, 2, 3, 4].map((depth) => layerRules(folder, row, depth))),
  ),
);
