import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needs } from '../../support/programs.js';
import { commitLargeFile, countStarts, GITS, MANAGERS, push } from '../../support/pushing.js';
import { teamWith, useHookManager } from '../../support/pushing.js';
import { onRelease } from '../../support/released.js';
import { imported, Team, writeScript } from '../../support/team.js';

const PRE_PUSH = '.git/hooks/pre-push';
const RENAMED = `${PRE_PUSH}.before-backstory`;
const LFS_WARNING = /warn +sharing +Git LFS objects may be missing from origin/;

function sharedOnRelease(team, context, arrange = () => {}) {
  const ann = team.reader('ann');
  arrange(ann);
  onRelease(ann, context).run('share', 'origin', '--existing', '--yes');
  return ann;
}

function addScanner(repo) {
  writeScript(repo, `${PRE_PUSH}.d/scan`, 'exit 1');
  writeScript(repo, PRE_PUSH, 'for h in "$0".d/*; do [ ! -x "$h" ] || "$h" || exit; done');
}

test.for([
  ['list'],
  ['sync'],
  ['doctor'],
  ['background', 'start'],
  ['share', 'origin', '--yes'],
  ['share', '--off'],
  ['uninstall'],
])('%s gives the earlier hook its name back', async (command, context) => {
  const ann = sharedOnRelease(new Team(), context, addScanner);
  const earlier = ann.read(RENAMED);
  ann.try(...command);
  expect([ann.read(PRE_PUSH), ann.exists(RENAMED)]).toEqual([earlier, false]);
  expect(await push(ann)).toBe(1);
});

test('many at once do not take the earlier hook for ours', async (context) => {
  const ann = sharedOnRelease(new Team(), context, addScanner);
  const earlier = ann.read(RENAMED);
  await Promise.all([1, 2, 3, 4].map(() => ann.start('backstory', ['background', 'end'])));
  expect(ann.read(PRE_PUSH)).toBe(earlier);
});

test.for(GITS)(
  'with %s, the first push mends the clone and loses no LFS object',
  async (version, context) => {
    needs('git-lfs', context);
    const team = teamWith(version, context);
    const ann = sharedOnRelease(team, context);
    const starts = countStarts(ann);
    for (const [position, name] of ['first', 'second'].entries()) {
      const hasArrived = commitLargeFile(team, ann, name);
      imported(ann, name);
      expect(await push(ann)).toBe(0);
      expect([hasArrived(), team.live().length, starts()]).toEqual([
        true,
        position + 1,
        position + 1,
      ]);
      expect(ann.read(PRE_PUSH)).toContain('git lfs pre-push');
    }
    expect(ann.git('status', '--porcelain', '--ignored')).toBe('');
  },
);

test('doctor tells of LFS objects that were never uploaded, until its command is run', async (context) => {
  needs('git-lfs', context);
  const team = new Team();
  const ann = sharedOnRelease(team, context);
  const hasArrived = commitLargeFile(team, ann, 'model');
  expect(await push(onRelease(ann, context))).toBe(0);
  expect(ann.try('doctor').stdout).toMatch(LFS_WARNING);
  ann.run('share', '--off');
  const { fix } = JSON.parse(ann.try('doctor', '--json').stdout).checks.find(({ message }) =>
    message.includes('LFS'),
  );

  expect(hasArrived()).toBe(false);
  expect(ann.exec('sh', ['-c', fix.replace('Run: ', '')]).status).toBe(0);
  expect(hasArrived()).toBe(true);
  expect(ann.try('doctor').stdout).not.toContain('LFS');
});

test('LFS that was there first has lost nothing, and doctor does not say so', (context) => {
  needs('git-lfs', context);
  const team = new Team();
  const ann = sharedOnRelease(team, context, (repo) => commitLargeFile(team, repo, 'model'));
  expect(ann.try('doctor').stdout).not.toContain('LFS');
  expect(ann.read(PRE_PUSH)).toContain('git lfs pre-push');
});

test('where pre-commit has moved our hook, the earlier one takes that place', async (context) => {
  const team = new Team();
  useHookManager(team.world, 'pre-commit', context);
  const ann = sharedOnRelease(team, context, (repo) => writeScript(repo, PRE_PUSH, 'exit 1'));
  MANAGERS['pre-commit'](ann);
  ann.run('sync');
  expect(ann.read(`${PRE_PUSH}.legacy`)).toBe('#!/bin/sh\nexit 1\n');
  expect(await push(ann)).toBe(1);
});

test('a hook of ours that the user has edited stays, and doctor tells', async (context) => {
  const team = new Team();
  const ann = sharedOnRelease(team, context);
  appendFileSync(join(ann.path, PRE_PUSH), '# My own line\n');
  imported(ann, 's1');
  expect(await push(ann)).toBe(0);
  expect(team.live()).toEqual(['s1']);
  expect(ann.try('doctor').stdout).toContain("an old hook of Backstory's that was edited");
  expect(ann.read(PRE_PUSH)).toContain('My own line');
});

test.for(GITS)(
  'with %s, the new hook also works for the released program',
  async (version, context) => {
    const team = teamWith(version, context);
    const ann = onRelease(team.member('ann'), context);
    imported(ann, 's1');
    ann.commit('More');
    expect(await push(ann)).toBe(0);
    expect(team.live()).toEqual(['s1']);
  },
);
