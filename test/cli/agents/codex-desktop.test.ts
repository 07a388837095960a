import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { onRelease } from '../../support/released.js';
import * as codex from '../../support/rollouts.js';
import { eventsByKind } from '../../support/samples.js';
import { World } from '../../support/world.js';

const { adding, answered, asked, event, rollout, running, script, waited } = codex;
const FIXTURES = join(import.meta.dirname, '../../fixtures/codex');
const result = (fields) => JSON.stringify(fields);

function leave(repo, name, content) {
  repo.at(repo.world.home).write({ [`.codex/sessions/2026/03/02/rollout-${name}`]: content });
}

function session(repo) {
  const poll = 'text(await tools.write_stdin({session_id: 7}))';
  const changes = { [`${repo.path}/told.js`]: { type: 'add', content: 'told\n' } };
  return rollout(
    { id: 'desk', cwd: repo.path },
    asked('Add the files'),
    script('a', adding('told.js'), [], {
      items: event('patch_apply_end', { call_id: 'exec-1', success: true, changes }),
    }),
    script('b', adding('untold.js'), []),
    script('c', adding('bad.js'), ['Script error:\napply_patch verification failed'], {
      state: 'failed',
    }),
    script('d', running('git add .'), [result({ exit_code: 128, output: 'Permission denied' })]),
    script('e', running('npm run build'), [], { state: 'running with cell ID 9' }),
    waited('f', '9', [result({ exit_code: 0, output: 'Built' })]),
    script('g', running('npm start'), [result({ session_id: 6, output: 'Listening' })]),
    script('h', running('npm test'), [result({ session_id: 7, output: 'RUN\n' })]),
    script('i', poll, [result({ exit_code: 0, output: 'Tests  3 passed (3)' })]),
    answered('Done.'),
  );
}

describe('code mode without items', () => {
  test('gives each command and patch once, also those that took long', () => {
    const repo = new World().repo();
    leave(repo, 'desk.jsonl', session(repo));
    expect(repo.json('import')).not.toHaveProperty('gaps');
    const ofKind = eventsByKind(repo, 'desk');
    expect(ofKind('command').map(({ command, exit }) => [command, exit])).toEqual([
      ['git add .', 128],
      ['npm run build', 0],
      ['npm start', null],
      ['npm test', 0],
    ]);
    expect(ofKind('edit').map(({ path }) => path)).toEqual(['told.js', 'untold.js']);
    expect(ofKind('tool')).toMatchObject([{ tool: 'apply_patch', path: 'bad.js' }]);
    expect(repo.json('view', 'desk').review_hints.tests_passed).toBe(true);
  });

  test('adds to what the release stored, and doubles none of it', (context) => {
    const world = new World();
    const [upgraded, fresh] = [world.repo('upgraded'), world.repo('fresh')];
    upgraded.write({ '../desk.jsonl': session(upgraded) });
    onRelease(upgraded, context).run('import', '../desk.jsonl');
    expect(eventsByKind(upgraded, 'desk')('command')).toHaveLength(1);
    const idsIn = (repo) => {
      repo.run('import', '../desk.jsonl');
      return repo.events('desk').map(({ id }) => id);
    };
    expect(idsIn(upgraded).sort()).toEqual(idsIn(fresh).sort());
  });
});

test('turns that were rolled back do not stand', () => {
  const repo = new World().repo();
  const turn = (name) => [...asked(name), ...script(name, adding(`${name}.js`), [])];
  const back = (num_turns) => event('thread_rolled_back', { num_turns });
  const steps = [turn('a'), turn('b'), turn('c'), back(1), turn('d'), back(2), turn('e')];
  leave(repo, 'desk.jsonl', rollout({ id: 'desk', cwd: repo.path }, ...steps));
  repo.run('import');
  expect(repo.json('view', 'desk')).toMatchObject({
    prompts: ['a', 'e'],
    changes: { files: [{ path: 'a.js' }, { path: 'e.js' }] },
  });
});

describe('compressed rollouts', () => {
  const packed = readFileSync(join(FIXTURES, 'rollout.jsonl.zst'));
  const elsewhere = ['import', '--from-root', '/home/dev/shop'];

  test('are the same session as before they were compressed', () => {
    const repo = new World().repo();
    leave(repo, 'a.jsonl.zst', packed);
    expect(repo.json(...elsewhere)).toMatchObject({ imported: 1, failed: [] });
    expect(repo.json('import', join(FIXTURES, 'rollout.jsonl'))).toMatchObject({ unchanged: 1 });
    expect(repo.json('import', join(FIXTURES, 'rollout.jsonl.zst'))).toMatchObject({
      unchanged: 1,
    });
  });

  test('a damaged one is named, and hides no other', () => {
    const repo = new World().repo();
    leave(repo, 'a.jsonl.zst', packed);
    leave(repo, 'cut.jsonl.zst', packed.subarray(0, 200));
    const { stdout, stderr } = repo.try(...elsewhere);
    expect(stdout).toContain('Imported 1 session.');
    expect(stderr).toMatch(/rollout-cut\.jsonl\.zst was not imported: It cannot be decompressed/);
  });

  test('one whose end is lost gives what came before, and says so', () => {
    const repo = new World().repo();
    leave(repo, 'a.jsonl.zst', Buffer.concat([packed, packed.subarray(0, 200)]));
    expect(repo.json(...elsewhere)).toMatchObject({ imported: 1, gaps: [{ damagedLines: 1 }] });
  });
});
