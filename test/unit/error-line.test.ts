import { expect, test } from 'vitest';
import { errorLine } from '../../src/analysis/commands/error-line.js';

// The line marked with » is the one to choose.
test.each([
  ['a finding without a column', '»cart/sum.go:59: 59-81 lines are duplicate (dupl)\n1 issues:'],
  ['the rule, when the finding was cut off', '\t\t^\n1 issues:\n»* goconst: 1'],
  ['a count, when there is nothing else', '\t\t^\n»1 issues:'],
  [
    "git's message before its hints",
    '»The following paths are ignored by one of your .gitignore files:\nbuild\n' +
      'hint: Use -f if you really want to add them.',
  ],
  [
    "git's message, although a hint sounds worse",
    '»Not possible to fast-forward, aborting.\nhint: Diverging branches cannot be merged so.',
  ],
  ['a hint, when there is nothing else', '»hint: Pull first.\nhint: See git help.'],
  [
    'a failed expectation',
    '    db_test.go:9: connected\n»    sum_test.go:12: got 3, want 4\nFAIL\nFAIL\tshop/cart\t0.1s',
  ],
  [
    "the package, rather than a test's log",
    '    db_test.go:9: connected\nFAIL\n»FAIL\tshop/cart\t0.1s',
  ],
  [
    'why a package was not built',
    '# ./cart\n»stat cart/cart: directory not found\nFAIL\t./cart [setup failed]\nFAIL',
  ],
  ['the last words before a bare verdict', '»goleak: 2 goroutines were left running\nFAIL'],
  ['a bare verdict, when there is nothing else', 'ok  \tshop/db\t0.1s\n»FAIL'],
])('the error line is %s', (_, marked) => {
  expect(errorLine(marked.replace('»', ''))).toBe(/»\s*(.*)/.exec(marked)[1]);
});
