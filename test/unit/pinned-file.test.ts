import { expect, test } from 'vitest';
import { parsePinned, pinnedMarkdown } from '../../src/memory/pinned/file.js';

const TYPED = `---
only: yes
---

# Team rules

---
deny-command: git push --force
deny-path: [migrations/**, "*.lock"]
expires: 2030-01-31
---

Never rewrite history.

---
kind: rule
severity: high
---

Use pnpm: never npm.
`;
const parsed = (text) => parsePinned(text, 'rules.md');

test('a file that a person typed reads as its rules, and survives being written again', () => {
  const pinned = parsed(TYPED);
  expect(pinned).toMatchObject({
    only: true,
    rules: [
      {
        text: 'Never rewrite history.',
        guard: {
          action: 'deny',
          commands: ['git push --force'],
          paths: ['migrations/**', '*.lock'],
        },
      },
      { text: 'Use pnpm: never npm.', severity: 'high', guard: null },
    ],
  });
  const again = parsed(pinnedMarkdown(pinned));
  expect(again.rules).toEqual(expect.arrayContaining(pinned.rules));
  expect(pinnedMarkdown(again)).toBe(pinnedMarkdown(pinned));
});

test.each([
  ['CRLF', TYPED.replaceAll('\n', '\r\n')],
  ['a byte order mark', `\uFEFF${TYPED}`],
  ['no last line break', TYPED.trimEnd()],
  ['blank lines first', `\n\n${TYPED}`],
  ['capitals', TYPED.replace('only: yes', 'Only: True').replace('deny-command', 'Deny-Command')],
])('%s changes nothing', (_, text) => {
  expect(parsed(text)).toEqual(parsed(TYPED));
});

test.each([
  [TYPED.replace('yes', 'maybe'), /line 1: "only" must be true or false/],
  [TYPED.replace('2030-01-31', '30 days'), /line 7: "expires" must be a date/],
  [TYPED.replace('high', 'hihg'), /line 15: .*hihg/],
  [TYPED.replace('deny-command', 'deny-comand'), /no setting named deny-comand/],
  [TYPED.replace('kind: rule', 'knid: rule'), /no setting named knid/],
  [
    TYPED.replace('Never rewrite history.', '<<<<<<< HEAD\nOne\n=======\nTwo\n>>>>>>> other'),
    /conflict/,
  ],
  ['- Use pnpm', /no front matter/],
])('a mistake is refused with its place: %#', (text, message) => {
  expect(() => parsed(text)).toThrow(message);
});
