import { join } from 'node:path';
import { expect, test } from 'vitest';
import standIn from '../../support/agents/cursor.js';
import { eventsByKind, fireHook, linesOf, textsOf } from '../../support/samples.js';
import { STORY } from '../../support/story.js';
import { World } from '../../support/world.js';

function hooksOf(repo, id) {
  const common = { conversation_id: id, cursor_version: '2026.02.13', transcript_path: null };
  return (hook_event_name, fields) => {
    const payload = { ...common, workspace_roots: [repo.path], hook_event_name, ...fields };
    const answer = fireHook(repo, 'cursor', hook_event_name, payload);
    if (hook_event_name !== 'sessionStart') expect(answer).toBeUndefined();
  };
}

function work(repo, hook) {
  const { edit, failure } = STORY;
  const file_path = join(repo.path, edit.path);
  hook('afterFileEdit', {
    file_path,
    edits: [{ old_string: edit.before, new_string: edit.after }],
  });
  hook('postToolUse', { tool_name: 'Write', tool_input: { file_path, content: STORY.unstored } });
  hook('postToolUse', {
    tool_name: 'Shell',
    tool_input: { command: failure.command },
    tool_use_id: 'call_1\nctc_1',
    tool_output: JSON.stringify({ output: 'Error: total is NaN', exitCode: 1 }),
    duration: 12.5,
  });
}

test.each([
  ['in the editor', true],
  ['headless, which has no hook for the prompt or the answer,', false],
])('a session %s is recorded once', (_how, isInteractive) => {
  const repo = new World().repo();
  const { id } = standIn.write(repo);
  const hook = hooksOf(repo, id);
  hook('sessionStart');
  if (isInteractive) hook('beforeSubmitPrompt', { prompt: STORY.prompt });
  work(repo, hook);
  if (isInteractive) hook('afterAgentResponse', { text: STORY.reply });
  if (isInteractive) hook('stop', { status: 'completed' });
  hook('sessionEnd', { reason: 'completed', duration_ms: 60_000 });
  expect(repo.json('import')).toMatchObject({ imported: 0, updated: 0 });

  expect(repo.events(id).filter(({ kind }) => kind !== 'head')).toMatchObject([
    { kind: 'prompt', text: STORY.prompt },
    { kind: 'edit', path: STORY.edit.path, added: 1, removed: 1 },
    { kind: 'command', exit: 1, failed: true, error: 'Error: total is NaN', ms: 13 },
    { kind: 'reply', text: STORY.reply },
  ]);
  expect(repo.everyObject()).not.toContain(STORY.unstored);
});

test("Claude Code's hooks, which Cursor can run too, leave its session whole for import", () => {
  const repo = new World().repo().withEnv({ CURSOR_VERSION: '3.20.17' });
  const { id } = standIn.write(repo);
  const payload = { conversation_id: id, session_id: id, cwd: repo.path };
  fireHook(repo, 'claude-code', 'UserPromptSubmit', { ...payload, prompt: STORY.prompt });
  fireHook(repo, 'claude-code', 'Stop', payload);
  expect(repo.json('list')).toEqual([]);
  repo.run('import');
  expect(repo.json('list')).toMatchObject([{ id, agent: 'cursor', files: [STORY.edit.path] }]);
});

test("the CLI's flat layout is found by its slug alone, and odd records are passed over", () => {
  const repo = new World().repo('my_shop.v2');
  const slug = repo.path.slice(1).replace(/[^A-Za-z0-9]/g, '-');
  const records = [
    { role: 'user', message: { content: '<user_query>\nPaint the button\n</user_query>' } },
    { type: 'turn_ended', status: 'success' },
    { role: 'assistant', message: { content: [null, { type: 'tool_use' }, { type: 'image' }] } },
    { role: 'assistant', message: { content: [{ type: 'text', text: 'Painted.' }] } },
  ];
  repo.at(repo.world.home).write({
    [`.cursor/projects/${slug}/agent-transcripts/c1.jsonl`]: `${linesOf(records)}{"role":"us`,
  });
  expect(repo.json('import').imported).toBe(1);
  const ofKind = eventsByKind(repo, 'c1');
  expect(textsOf([...ofKind('prompt'), ...ofKind('reply')])).toEqual([
    'Paint the button',
    'Painted.',
  ]);
});
