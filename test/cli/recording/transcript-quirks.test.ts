import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { World } from '../../support/world.js';

function begun() {
  const repo = new World().repo();
  const session = new ClaudeSession(repo, 'odd', { hooks: false }).prompt('Add the tax rate');
  const imported = () => {
    expect(repo.json('import')).not.toHaveProperty('gaps');
    return repo.json('export').sessions[0];
  };
  return { repo, session, imported };
}

test('a result that is written before its call is not lost', () => {
  const { session, imported } = begun();
  session.bash('npm test', 'Tests: 3 passed, 3 total');
  const [prompt, call, result] = fs.readFileSync(session.path, 'utf8').trim().split('\n');
  const early = { ...JSON.parse(result), sourceToolAssistantUUID: JSON.parse(call).uuid };
  fs.writeFileSync(session.path, [prompt, JSON.stringify(early), call, ''].join('\n'));
  session.reply('They pass.');
  expect(imported().summary.review_hints.tests_passed).toBe(true);
});

test.each([
  ['completed (exit code 0)', true],
  ['failed with exit code 1', false],
])('tests in the background that have %s count, but not for a later edit', (end, passed) => {
  const { session, imported } = begun();
  const input = { command: 'npm test', run_in_background: true };
  session.tool('Bash', input, { stdout: '', backgroundTaskId: 'b1' });
  session.write('src/tax.js', 'export const rate = 0.2;\n');
  const summary = `<summary>Background command "Test" ${end}</summary>`;
  const content = `<task-notification>\n<task-id>b1</task-id>\n${summary}\n</task-notification>`;
  session.line('queue-operation', { operation: 'enqueue', content }).reply('Done.');
  expect(imported().summary.review_hints).toMatchObject({
    tests_passed: passed,
    tests_after_last_edit: false,
  });
});

test("the note that follows a refusal is not the person's", () => {
  const { repo, session, imported } = begun();
  const note = "Note: The user's next message may contain a correction or preference.";
  session.refuse('Bash', { command: 'npm install' }, `use pnpm here\n\n${note}`);
  const stored = JSON.stringify(imported()) + repo.run('view', 'odd');
  expect(stored).toContain('use pnpm here');
  expect(stored).not.toContain('next message');
});

test.each(['/elsewhere/notes.md', 'REDACTED.md'])('an edit of %s is told as outside', (file) => {
  const { session, imported } = begun();
  session.tool('Write', { file_path: file, content: 'x\n' }, { type: 'create' });
  expect(JSON.stringify(imported().summary)).toContain('Edited only files outside the repository');
});
