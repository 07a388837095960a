import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { eventsByKind, textsOf } from '../support/samples.js';
import { Team, writeScript } from '../support/team.js';
import claude from './drivers/claude-code.js';
import gemini from './drivers/gemini-cli.js';
import { codex, say, scripted } from './support/codex.js';

const TASK = 'Fix the rounding bug in the cart total';
const CORRECTION = 'No, use integer cents instead of floats, as @private.txt says';
const [FLOATS, ROUNDED, CENTS] = ['a + b', 'round(a + b)', 'cents(a) + cents(b)'].map(
  (sum) => `exports.total = (a, b) => ${sum};`,
);
const TEST = "require('node:assert').equal(require('./total.js').total(1, 2), 300);\n";
const PRIVATE = 'Words in a file that no agent was asked to read';

test('work begun in Claude Code goes on in Codex in another clone, and then in Gemini CLI', async () => {
  const team = new Team();
  const ana = team.member('ana');
  ana.git('switch', '-qc', 'fix/rounding');
  ana.run('init', '--agent', 'claude-code', '--agent', 'codex', '--agent', 'gemini-cli');
  ana.commit('Add the cart', { 'total.js': `${FLOATS}\n`, 'total.test.js': TEST });
  const { id: begun } = await claude(ana, TASK, [
    { edit: 'total.js', before: FLOATS, after: ROUNDED },
    { say: 'It is rounded.' },
  ]);
  const steps = [
    { edit: 'total.js', before: ROUNDED, after: CENTS },
    { run: 'git commit -am "Count in cents"' },
    { run: 'node --test' },
    { say: 'The cents helper is still to be written.' },
  ];
  await claude(ana, CORRECTION, steps, { resume: begun });
  ana.git('push', '-q', 'origin', 'fix/rounding');
  await team.world.settle();

  // Ben's HOME is the world's, and has none of Ana's transcripts.
  const ben = team.world.clone(team.url, 'ben', '--branch', 'fix/rounding');
  ben.write({ 'private.txt': PRIVATE });
  symlinkSync(inject('agentPrograms').codex, join(team.world.bin, 'codex'));
  const resume = 'exec backstory resume fix/rounding --agent codex -- "$@"';
  const program = writeScript(ben.at(team.world.bin), 'resume-in-codex', resume);
  const cmd = "echo 'const cents = (n) => n * 100;' >> total.js && node --test";
  const replies = [scripted('exec_command', { cmd, login: false }), say('The tests pass.')];
  const { id, requests } = await codex(ben, '--', replies, { program });

  for (const fact of [
    TASK,
    'use integer cents instead of floats',
    'total.js (+2 -2 in 2 edits',
    'The tests were left failing.',
    'cents is not defined',
    'The cents helper is still to be written.',
  ]) {
    expect(requests[0].text).toContain(fact);
  }
  expect(requests[0].text).not.toMatch(/\[not (here|in HEAD)\]/);
  expect(textsOf(eventsByKind(ben, id)('prompt'))).toEqual([
    `${TASK}\n\n[Continued from session claude-code/${begun}]`,
  ]);
  const drafts = ben.json('learn', 'list', '--status', 'draft');
  expect(JSON.stringify(drafts)).not.toContain(id);

  // Gemini CLI attaches any file that its prompt names after an @.
  const third = await gemini(ben, ben.run('resume', 'fix/rounding'), [{ say: 'All is done.' }]);
  expect(third.requests[0].text).toMatch(/integer cents[^]*private\.txt[^]*The tests passed\./);
  expect(third.requests[0].whole).not.toContain(PRIVATE);
  expect(textsOf(eventsByKind(ben, third.id)('prompt'))).toEqual([
    `${TASK}\n\n[Continued from session codex/${id}]`,
  ]);
});
