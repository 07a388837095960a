/** Long runs of one thing, on which a careless regular expression takes minutes. */
import { setImmediate } from 'node:timers/promises';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFiles } from '../../../src/agents/apply-patch.js';
import { readUserText } from '../../../src/agents/claude-code/user-text.js';
import * as codex from '../../../src/agents/codex/text.js';
import { readResult } from '../../../src/agents/codex/tool-calls.js';
import * as copilot from '../../../src/agents/copilot/tool-use.js';
import * as gemini from '../../../src/agents/gemini-cli/text.js';
import { withBlock } from '../../../src/agents/settings/marked-block.js';
import { tellingOutput } from '../../../src/analysis/commands/excerpt.js';
import { judgeCommand } from '../../../src/analysis/commands/outcome.js';
import { summarizeEvents } from '../../../src/analysis/summary/summarize.js';
import { variablesInDotenv } from '../../../src/base/dotenv.js';
import { termsOf } from '../../../src/base/terms.js';
import { withoutBriefs } from '../../../src/events/handoff-frame.js';
import { parseLearnings } from '../../../src/memory/markdown.js';
import { redactBuiltIn } from '../../../src/redact/redactor.js';
import { fileChanges } from '../../../src/shell/files/changes.js';
import { commandKinds } from '../../../src/shell/kinds/classify.js';
import { parseCommand } from '../../../src/shell/parse.js';
import { EFFORT, SEED, textOf, unlessRefused } from '../../support/fuzz.js';

/** At this length one pass takes milliseconds, and a pass for each character takes a minute. */
const LENGTH = 300_000;
/** It only catches hangs. */
const HANG_MS = 15_000;

const AT = '2026-01-05T10:00:00.000Z';
const summaryOf = (event) =>
  summarizeEvents({ agent: 'amp', id: 's', author: 'Dev', start: AT }, [
    { id: 'e', at: AT, ...event },
  ]);

const READERS = {
  'the redactor': redactBuiltIn,
  'a command': (text) => [commandKinds, fileChanges].map((read) => read(parseCommand(text))),
  'an output': (output) => [
    judgeCommand({ segments: parseCommand('npm test | tail'), exit: 0, output }),
    tellingOutput(output, { failed: true, isCheck: true }),
  ],
  'a prompt': (text) =>
    [readUserText, codex.typedText, gemini.typedText, withoutBriefs].map((read) => read(text)),
  'a result': (text) =>
    [readResult, copilot.readShellResult, gemini.readShellResult].map((read) => read(text)),
  'a summary': (text) => [
    summaryOf({ kind: 'prompt', text }),
    summaryOf({ kind: 'edit', path: 'a.js', op: 'edit', added: 1, removed: 0, patch: `+${text}` }),
  ],
  'a patch': (text) => parseFiles(`*** Update File: a\n${text}`),
  dotenv: variablesInDotenv,
  Markdown: (text) => [parseLearnings(text, 'f'), withBlock(text, 'a', [], 'f')],
  'search terms': termsOf,
  PowerShell: (command) => parseCommand({ command, shell: 'powershell' }),
};

const WORDS = [
  'password',
  'token=',
  '://',
  '-----BEGIN ',
  'Error',
  '$(',
  '<<',
  '<a>',
  '---\n',
  'a',
];
const USUAL = [' ', '\n', 'a', 'a.', '-', '"'];
const units = [...USUAL, ...fc.sample(textOf(WORDS, 3), { seed: SEED, numRuns: 4 * EFFORT })];

/** Each of these sets one of the redactor's rules reading on, or reading back. */
test.each([
  'password:\n',
  'a secret set b ',
  'a secret put <<E\n',
  'a secret put <<E | ',
  '| key |\n',
  'key,a\n',
  ' stringData:\n ',
  'name: password\n',
  "insert into a (password) values ('",
  'aB3dE5fG7h\n',
  '"aB3d" + ',
  'AbC',
  'backup codes 12345678 ',
  'secretGenerator:literals:',
  "'a' | ",
  ' -Password -ApiKey',
])('the redactor reads %j in one go', (unit) => {
  const run = () => redactBuiltIn(unit.repeat(LENGTH / unit.length));
  expect(() => runInNewContext('run()', { run }, { timeout: HANG_MS })).not.toThrow();
});

test.each(Object.entries(READERS))('%s is read in one go', async (_, read) => {
  for (const unit of units.filter(Boolean)) {
    const text = `x${unit.repeat(LENGTH / unit.length)}!`;
    // Unlike the test's own timeout, this can stop a regular expression.
    const run = () => unlessRefused(() => read(text));
    const guarded = () => runInNewContext('run()', { run }, { timeout: HANG_MS });
    expect.soft(guarded, JSON.stringify(unit)).not.toThrow();
    await setImmediate();
  }
});
