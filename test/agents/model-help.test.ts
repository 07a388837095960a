import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { PLANTED, REASON, shopWithHistory } from '../support/model-help.js';
import { ScriptedModel } from './support/anthropic-model.js';
import { claude, runAgainst, say } from './support/claude-code.js';

/** The user has a hook and an MCP server of their own, and each leaves a mark when it starts. */
function shopWithClaude() {
  const repo = shopWithHistory();
  const { bin, home } = repo.world;
  const marks = repo.world.folder('marks');
  fs.symlinkSync(inject('agentPrograms')['claude-code'], join(bin, 'claude'));
  repo.run('init');
  const hooks = {
    SessionStart: [{ hooks: [{ type: 'command', command: `touch ${marks}/hook` }] }],
  };
  const mcpServers = { mine: { command: 'touch', args: [`${marks}/server`] } };
  repo.at(home).write({
    '.claude/settings.json': JSON.stringify({ hooks }),
    '.claude.json': JSON.stringify({ mcpServers }),
  });
  return { repo, marks: () => fs.readdirSync(marks).sort() };
}

async function backstory(repo, args, answers = []) {
  const replies = answers.map((answer) => say(JSON.stringify(answer)));
  const model = new ScriptedModel([], {}, replies);
  const command = ['backstory', ...args, '--via', 'claude', '--json'];
  const { status, stdout, stderr } = await runAgainst(model, repo, command);
  expect(status, `${stderr}${stdout}`).toBe(0);
  await repo.world.settle();
  return { result: JSON.parse(stdout), requests: model.requests };
}

test('ask runs Claude Code with no tool, hook, server, file or secret, and only once', async () => {
  const { repo, marks } = shopWithClaude();
  const transcripts = () =>
    fs
      .readdirSync(join(repo.world.home, '.claude/projects'), { recursive: true })
      .filter((name) => name.endsWith('.jsonl'));
  const before = { refs: repo.refs(), transcripts: transcripts() };
  const question = ['ask', 'what happened to resending?'];
  const answers = [{ terms: ['retry queue'] }, { answer: 'It sent invoices twice [S1].' }];

  const { result, requests } = await backstory(repo, question, answers);
  expect(result).toMatchObject({ answer: 'It sent invoices twice [1].', citations: ['queue'] });
  expect(requests.map(({ body }) => body.tools ?? [])).toEqual([[], []]);
  expect(requests[1].text).toContain(REASON);
  expect(JSON.stringify(repo.events('queue'))).toContain(PLANTED);
  expect(JSON.stringify(requests)).not.toContain(PLANTED);
  expect(JSON.stringify(requests)).not.toContain(repo.read('notes.txt').trim());
  expect(marks()).toEqual([]);
  expect(repo.json('list')).toHaveLength(2);
  expect({ refs: repo.refs(), transcripts: transcripts() }).toEqual(before);

  const again = await backstory(repo, question);
  expect(again.requests).toEqual([]);
  expect(again.result.answer).toBe(result.answer);

  // An ordinary session does start both.
  await claude(repo, 'Hello', [say('Hello.')]);
  expect(marks()).toEqual(['hook', 'server']);
});

test('what Claude Code distills is a draft', async () => {
  const { repo } = shopWithClaude();
  const text = 'The broker redelivers, so add no retries';
  await backstory(repo, ['learn', 'distill', 'queue'], [{ lessons: [{ text, sessions: ['S1'] }] }]);
  expect(repo.json('learn', 'list', '--status', 'draft')).toMatchObject([
    { text, evidence: [{ session: 'queue' }] },
  ]);
});
