import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const FRONT_ENDS = ['src/{hook,cli,mcp,ui}/**', 'src/main.ts'];
/** The library's types mark these deprecated, to keep other programs off them. They are ours to use. */
const LEAKED_INTERNALS = ['repository', 'context', 'placer', 'onFeatureMerged', 'onUnwritten'];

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
      '@typescript-eslint/no-deprecated': ['error', { allow: LEAKED_INTERNALS }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: FRONT_ENDS,
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'MemberExpression[object.name="process"][property.name=/^std(out|err)$/]',
          message: 'Only front ends print.',
        },
      ],
    },
  },
);
