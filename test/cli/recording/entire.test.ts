import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { onRelease } from '../../support/released.js';
import { adding, answered, asked, rollout, running, script } from '../../support/rollouts.js';
import { linesOf } from '../../support/samples.js';
import { World } from '../../support/world.js';

const ID = '11111111-2222-4333-8444-555555555555';
const cwd = '/home/kim/shop';

/** Stores `[id, transcript]` pairs as checkpoints, a minute apart. */
function withCheckpoints(...snapshots) {
  const repo = new World().repo();
  const files = snapshots.flatMap(([session_id, transcript], minute) => [
    [`ab/000000000${minute}/0/full.jsonl`, transcript],
    [
      `ab/000000000${minute}/0/metadata.json`,
      JSON.stringify({ session_id, created_at: `2026-03-02T09:0${minute}:00Z` }),
    ],
  ]);
  repo.git('checkout', '-qb', 'entire/checkpoints/v1');
  repo.commit('Checkpoints', Object.fromEntries(files));
  repo.git('checkout', '-q', 'main');
  return repo;
}

const promptsOf = (repo) =>
  repo
    .json('export')
    .sessions.map(({ summary }) => summary.prompts.join(' + '))
    .sort();

const CHATS = {
  cursor: (_name, prompt) =>
    linesOf([
      { role: 'user', message: { content: `<user_query>${prompt}</user_query>` } },
      { role: 'assistant', message: { content: 'Done.' } },
    ]),
  codex: (id, prompt) => rollout({ id, cwd }, asked(prompt), answered('Done.')),
  'claude-code'(id, prompt) {
    const session = new ClaudeSession(new World().repo(), id, { hooks: false, cwd });
    return fs.readFileSync(session.turn(prompt).path, 'utf8');
  },
};

describe.each(Object.entries(CHATS))('two chats of %s under one id', (_agent, chat) => {
  const twoChats = () =>
    withCheckpoints([ID, chat('first', 'Add the tax')], [ID, chat('second', 'Fix login')]);

  test('are two sessions', () => {
    const repo = twoChats();
    expect(repo.json('import')).toMatchObject({ imported: 2, failed: [] });
    expect(promptsOf(repo)).toEqual(['Add the tax', 'Fix login']);
    expect(repo.json('import')).toMatchObject({ imported: 0, updated: 0, unchanged: 2 });
  });

  test('are each stored once after the release has imported them', (context) => {
    const repo = twoChats();
    onRelease(repo, context).run('import');
    repo.run('import');
    const prompts = promptsOf(repo).flatMap((joined) => joined.split(' + '));
    expect(prompts.sort()).toEqual(['Add the tax', 'Fix login']);
  });

  test('stay deleted where the release had joined them', (context) => {
    const repo = twoChats();
    onRelease(repo, context).run('import');
    repo.run('purge', repo.json('list')[0].id, '--yes');
    repo.run('import');
    expect(promptsOf(repo)).toEqual([]);
  });
});

test("Codex's sub-agents join their session, and those without one are accounted for", () => {
  const subagent = (id, parent_thread_id, work) => [
    id,
    rollout({ id, cwd, parent_thread_id, source: { subagent: 'review' } }, asked('Look'), work),
  ];
  const repo = withCheckpoints(
    subagent('grandchild', 'child', script('g', adding('deep.js'), [])),
    subagent('child', 'main', script('c', running('npm test'), ['{"exit_code":0,"output":""}'])),
    ['main', rollout({ id: 'main', cwd }, asked('Delegate'), answered('Done.'))],
    subagent('idler', 'lost', answered('Nothing to say.')),
    subagent('worker', 'gone', script('w', adding('kept.js'), [])),
  );
  const { stdout, stderr } = repo.try('import');
  expect(stdout).toContain('Imported 2 sessions.');
  expect(stderr).toContain('Left out 1 sub-agent');
  expect(repo.json('view', 'main')).toMatchObject({
    prompts: ['Delegate'],
    activity: { subagents: 2, commands: { test: ['npm test'] } },
    changes: { files: [{ path: 'deep.js' }] },
  });
  expect(repo.json('view', 'gone').changes.files).toMatchObject([{ path: 'kept.js' }]);
  expect(repo.json('import')).toMatchObject({ imported: 0, updated: 0, unchanged: 2 });
});

test.each(['missing', 'garbled'])('an older snapshot stands in for one that is %s', (how) => {
  const older = rollout({ id: 'grown', cwd }, asked('Add tax'), answered('Done.'));
  const repo = withCheckpoints(
    ['grown', older],
    ['grown', how === 'garbled' ? '\0?' : `${older}\n`],
  );
  const oid = repo.git('rev-parse', 'entire/checkpoints/v1:ab/0000000001/0/full.jsonl').trim();
  if (how === 'missing') fs.rmSync(join(repo.path, '.git/objects', oid.slice(0, 2), oid.slice(2)));
  expect(repo.json('import')).toMatchObject({
    imported: 1,
    failed: [],
    warnings: [expect.stringContaining('newest snapshot of grown cannot be read')],
  });
  expect(promptsOf(repo)).toEqual(['Add tax']);
});
