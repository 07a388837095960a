import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { needs } from '../../support/programs.js';
import { commitLargeFile, GITS, MANAGERS, push } from '../../support/pushing.js';
import { teamWith, useHookManager } from '../../support/pushing.js';
import { imported, writeScript } from '../../support/team.js';

const share = (repo) => repo.json('share', 'origin', '--existing', '--yes').hook;

async function expectBlocksThenCarries(team, repo) {
  imported(repo, 's1');
  repo.commit('More', { 'more.txt': 'more\n' });
  repo.write({ '.git/veto': '' });
  expect(await push(repo)).toBe(1);
  expect(team.live()).toEqual([]);
  rmSync(join(repo.path, '.git/veto'));
  expect(await push(repo)).toBe(0);
  expect(team.live()).toEqual(['s1']);
}

describe.for(GITS.flatMap((version) => ['before', 'after'].map((order) => [version, order])))(
  'with %s, installed %s us',
  ([version, order]) => {
    test('Git LFS uploads its objects, and the sessions go along', async (context) => {
      needs('git-lfs', context);
      const team = teamWith(version, context);
      const ann = team.reader('ann');
      if (order === 'after') share(ann);
      ann.git('lfs', 'install');
      if (order === 'before') share(ann);
      const hasArrived = commitLargeFile(team, ann, 'model');
      imported(ann, 's1');
      expect(await push(ann)).toBe(0);
      expect([hasArrived(), team.live()]).toEqual([true, ['s1']]);
      expect(ann.try('doctor').stdout).not.toMatch(/warn +sharing/);
    });

    test.for(Object.keys(MANAGERS))(
      '%s still blocks, and the sessions go along',
      async (name, context) => {
        const team = teamWith(version, context);
        useHookManager(team.world, name, context);
        const ann = team.reader('ann');
        if (order === 'after') share(ann);
        expect(MANAGERS[name](ann).status).toBe(0);
        if (order === 'before') expect(share(ann).action).toBe('installed');
        // husky points git at another folder, which an old git's hook follows at a session's start.
        if (order === 'after' && name === 'husky') ann.run('background', 'start');
        expect(ann.git('status', '--porcelain')).toBe('');
        await expectBlocksThenCarries(team, ann);
      },
    );
  },
);

const SETTINGS = {
  husky: ['.husky/pre-push', (lines) => lines],
  lefthook: ['lefthook.yml', (lines) => lines.slice(2)],
  'pre-commit': ['.pre-commit-config.yaml', (lines) => lines],
};

test.for(Object.keys(MANAGERS))(
  'where there is no other way, the lines for %s work',
  async (name, context) => {
    const team = teamWith('an old git', context);
    useHookManager(team.world, name, context);
    const ann = team.reader('ann');
    MANAGERS[name](ann);
    const folder = ann.git('rev-parse', '--git-path', 'hooks');
    writeScript(ann, `${folder}/reference-transaction`, 'exit 0');
    const hook = share(ann);
    expect(hook).toMatchObject({ action: 'manual', owner: name });

    const [file, added] = SETTINGS[name];
    appendFileSync(join(ann.path, file), `${added(hook.lines).join('\n')}\n`);
    imported(ann, 's1');
    ann.commit('Run Backstory');
    expect(await push(ann, '--dry-run')).toBe(0);
    expect(team.live()).toEqual([]);
    expect(await push(ann)).toBe(0);
    expect(team.live()).toEqual(['s1']);
    expect(ann.try('doctor').stdout).not.toContain('No hook runs');
  },
);

test("husky's folder gets the hook in each worktree", async (context) => {
  const team = teamWith('an old git', context);
  useHookManager(team.world, 'husky', context);
  const ann = team.reader('ann');
  MANAGERS.husky(ann);
  ann.git('worktree', 'add', '-q', '-b', 'topic', '../linked');
  const linked = ann.at('../linked');
  linked.exec('husky', []);
  share(ann);
  imported(ann, 's1');
  expect(await push(linked, 'origin', 'topic')).toBe(0);
  expect(team.live()).toEqual(['s1']);
  ann.run('share', '--off');
  expect(linked.exists('.husky/_/reference-transaction')).toBe(false);
});
