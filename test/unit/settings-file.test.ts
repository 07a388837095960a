import { expect, test } from 'vitest';
import { parseSettings } from '../../src/config/settings-file.js';

const parse = (text) => parseSettings(text, 'f.yml');

test.each([
  'redact:\n\u00a0\u00a0terms\u00a0:\u00a0[Blue Bird]\n',
  'redact:\r  terms:\r    - Blue Bird\r',
  'redact:\n  terms: [“Blue Bird”]\n',
  'redact:\n  terms: # ours\n    - Blue Bird #1\n  patterns: #none\n',
])('%j is read as it was meant', (text) => {
  expect(parse(text)).toEqual({ settings: { redact: { terms: ['Blue Bird'] } }, warnings: [] });
});

test.each([
  ['terms:\n    - #launch', 'line 3: "#" is special'],
  ['terms:\n    - !launch day', 'line 3: "!" is special'],
  ['terms: !launch', 'line 2: "!" is special'],
  ['terms: &launch', 'line 2: "&" is special'],
  ['terms:\n    - *launch', 'line 3: "*" is special'],
  ['terms: Acme, Bluebird', 'line 2: write several terms as [a, b]'],
  ['terms: [a]\n  Terms: [b]', 'line 3: this name is given twice'],
  ['\nterms: [a]', 'line 3: terms belongs under "redact:"'],
  ['patterns: ["A-\\d"]', 'line 2: a backslash is special'],
  ['patterns:\n    - [A-Z]{3}', 'line 3: YAML cannot read this; if it is text, put it in single'],
])('the redaction rule %j is refused, and not lost', (rule, problem) => {
  expect(() => parse(`redact:\n  ${rule}\n`)).toThrow(`f.yml, ${problem}`);
});

test('quotes keep signs and commas, and an alias repeats a list', () => {
  const { settings } = parse("redact:\n  terms: &all ['#a', '!b', 'c, d']\n  patterns: *all\n");
  const all = ['#a', '!b', 'c, d'];
  expect(settings.redact).toEqual({ terms: all, patterns: all });
});
