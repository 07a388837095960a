/**
 * What the first release stored must open in every later one. The bundle is never made again, and
 * a value here changes only if it was wrong.
 */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { daysLater } from '../../support/days-later.js';
import { hooksOf, learn } from '../../support/memory.js';
import { recordsOf } from '../../support/samples.js';
import { idsIn, imported, Team } from '../../support/team.js';
import { World } from '../../support/world.js';

const BUNDLE = join(import.meta.dirname, '..', '..', 'fixtures', 'formats', '1.bundle');
const ROUNDING = ['src/total.js', 'Round the café total to cents'];
const WITH_ORIGINAL = '11111111-2222-4333-8444-555555555555';
const CODEX = '019c0000-2222-7333-8444-555555555555';

/** By id: the agent, a file that it changed, and its prompts. `cleaned` and `purged` are deleted. */
const SESSIONS = {
  theirs: ['claude-code', 'src/coupon.js', 'Fix the coupon expiry'],
  'every/kind': [
    'claude-code',
    'src/tax.js',
    'Fix the rounding of the tax on invoice totals',
    'No, never delete the tests. Always fix the code instead.',
    'Go on',
  ],
  'cleaned-then-resumed': ['claude-code', 'src/basket.js', 'Finish the basket'],
  [CODEX]: ['codex', ...ROUNDING],
  [WITH_ORIGINAL]: ['claude-code', ...ROUNDING],
  '22222222-2222-4333-8444-555555555555': ['gemini-cli', ...ROUNDING],
  '33333333-2222-4333-8444-555555555555': ['cursor', ...ROUNDING],
  '66666666-2222-4333-8444-555555555555': ['copilot', ...ROUNDING],
  ses_d51cbe444ffe7RHOuJmvkybITs: ['opencode', ...ROUNDING],
  'T-019b9d03-62e3-772f-9780-3e637f90eaec': ['amp', ...ROUNDING],
  'theirs-folded': ['claude-code', 'src/coupon.js', 'Add the coupon table'],
  'folded-then-resumed': [
    'claude-code',
    'src/refund.js',
    'Add the refund page',
    'Refund the shipping too',
  ],
  folded: ['claude-code', 'src/invoice.js', 'Add the invoice page'],
};
const IDS = Object.keys(SESSIONS).sort();

const LEARNINGS = [
  { id: 'L55b88492', status: 'active', author: 'Teammate <teammate@example.com>' },
  { id: 'La3c9ad44', status: 'retired', text: 'Deploy on Fridays only' },
  { id: 'La4e950f5', status: 'active', kind: 'issue', text: 'Run make gen first' },
  { id: 'Le8b213f6', status: 'active', guard: { action: 'warn', paths: ['gen/**'] } },
  { id: 'L4d55ab28', status: 'active', guard: { action: 'deny', commands: ['npm install'] } },
  { id: 'L9c20241c', status: 'active', tags: ['money'], severity: 'high', paths: ['src/total.js'] },
  { id: 'L6f370b81', status: 'draft', evidence: [{ quote: SESSIONS['every/kind'][3] }] },
];

function restored(world) {
  const repo = world.repo('shop', { commit: false });
  repo.git('fetch', '-q', '--update-head-ok', BUNDLE, '+refs/*:refs/*');
  repo.git('reset', '-q', '--hard');
  return repo;
}

const inYear = (repo, year) => daysLater(repo, (Date.UTC(year, 6) - Date.now()) / 864e5);
const idsOf = (items) => items.map(({ id }) => id).sort();

test('the bundle is the one that was released', () => {
  expect(createHash('sha256').update(readFileSync(BUNDLE)).digest('hex')).toBe(
    'a864a3ee527d3fd75e4145b092797521a41102847d35e93972ea428987b536f1',
  );
});

test('its sessions read whole, twenty years on', () => {
  const repo = inYear(restored(new World()), 2046);
  const before = repo.refs('refs');
  const listing = repo.try('list', '--json');
  expect(listing.stderr).toBe('');
  const records = JSON.parse(listing.stdout);
  const { sessions } = repo.json('export');
  expect([idsOf(records), sessions.length]).toEqual([IDS, IDS.length]);

  for (const { id, agent, files, tip } of records) {
    const [expectedAgent, file, ...prompts] = SESSIONS[id];
    const { summary, events } = sessions.find((each) => each.summary.session.id === id);
    expect([agent, files]).toEqual([expectedAgent, expect.arrayContaining([file])]);
    expect(summary.prompts).toEqual(prompts);
    expect(summary).toMatchObject(JSON.parse(repo.git('show', `${tip}:summary.json`)));
    const stored = recordsOf(repo.git('grep', '-h', '', `${tip}:events`));
    expect(events).toMatchObject(stored.toSorted((a, b) => a.at.localeCompare(b.at)));
  }
  const kinds = new Set(sessions.flatMap(({ events }) => events.map(({ kind }) => kind)));
  expect([...kinds].sort().join(' ')).toBe(
    'command commit compaction edit head interrupt memory plan prompt read refusal reply tool usage',
  );

  expect(repo.run('view', 'every')).toContain('5d6e7f8 Round the tax');
  expect(repo.json('shadow', 'info', 'every').files).toContain('learnings/L6f370b81.md');
  expect(idsOf(repo.json('query', '--file', 'src/coupon.js'))).toEqual(['theirs', 'theirs-folded']);
  expect(idsOf(repo.json('search', 'coupon'))).toEqual(['L55b88492', 'theirs', 'theirs-folded']);
  expect(repo.json('search', 'banner customer sketch wiki')).toEqual([]);
  expect(repo.json('why', 'src/total.js:1').sessions).toMatchObject([{ id: CODEX, lines: 1 }]);
  expect(JSON.parse(repo.try('review', '--base', 'HEAD~', '--json').stdout)).toMatchObject({
    attributedLines: 1,
    findings: expect.arrayContaining([expect.objectContaining({ rule: 'tests-failing' })]),
  });
  expect(repo.json('cost').main).toMatchObject({ input: 4600, output: 520, cacheRead: 3600 });
  expect(repo.json('retro', 'every')).toMatchObject({ compactions: 1, corrections: [{}] });
  expect(repo.run('resume', 'every')).toContain('> # Round the tax once');
  expect(repo.json('graph').hotFiles[0]).toMatchObject({ path: 'src/total.js', sessions: 7 });
  const totals = { sessions: 13, people: 2, files: 7, commits: 7 };
  expect(repo.json('digest', '--since', '2026-01-01').totals).toMatchObject(totals);
  expect(repo.json('report').periods.at(-1).totals).toMatchObject(totals);
  expect(repo.json('status').sessions.total).toBe(13);

  repo.run('export', '--raw', '../raw');
  const [opening] = recordsOf(repo.read(`../raw/${WITH_ORIGINAL}.jsonl`));
  expect(opening.message.content).toBe(ROUNDING[1]);
  expect(repo.refs('refs')).toEqual(before);
});

test('its memory reads whole, and its guards hold', () => {
  const repo = inYear(restored(new World()), 2046);
  expect(repo.json('learn', 'list', '--status', 'all')).toMatchObject(LEARNINGS);
  expect(repo.json('learn', 'history', 'L9161a16f')).toMatchObject({
    operations: [{ set: { text: 'The freeze lasts until February' } }],
    removed: { reason: 'expired on 2026-02-21' },
  });
  expect(repo.json('work', 'list', '--all')).toMatchObject([
    { id: 'Fe397913f', status: 'started', text: 'Coupons', branch: 'coupons' },
    { id: 'Jd95e5eeb', status: 'started', parent: 'Fe397913f' },
    { text: 'Add the table', status: 'closed', parent: 'Jd95e5eeb' },
    { text: 'Check the expiry', status: 'started', parent: 'Jd95e5eeb' },
  ]);
  expect(idsOf(repo.json('recall', 'round the tax on invoice totals').items)).toEqual([
    'L9c20241c',
  ]);
  const told = repo.json('drift').learnings.find(({ id }) => id === 'L9c20241c');
  expect(told.injected).toBe(1);

  const hooks = hooksOf(repo);
  expect(hooks.mayRun('npm install').permissionDecision).toBe('deny');
  expect(hooks.failed('node .', 'Error: Cannot find module ./gen/client')).toContain('make gen');
});

test('new work is recorded and synced on top, and what was deleted stays so', () => {
  const team = new Team();
  team.remote.git('fetch', '-q', BUNDLE, '+refs/backstory-remotes/origin/*:refs/backstory/*');
  const repo = restored(team.world);
  repo.git('remote', 'add', 'origin', team.url);
  repo.run('share', 'origin', '--existing', '--yes');

  imported(repo, 'purged', 'Paste it again', '2026-07-01T10:00Z');
  imported(repo, 'cleaned', 'Try a banner', '2026-01-04T10:00Z');
  imported(repo, 'new', 'Add gift cards', '2026-07-01T10:00Z');
  // The stand-in numbers its records anew, so the first turn is the stored one.
  imported(repo, 'folded', SESSIONS.folded[2], '2026-02-05T10:00Z').turn('Add a total');
  repo.run('import');
  const added = learn(repo, 'Gift cards never expire');
  repo.run('learn', 'accept', 'L6f370b81');
  repo.run('work', 'close', 'Fe397913f');
  expect(repo.json('sync').remotes).toMatchObject([{ skipped: [] }]);
  repo.run('sweep', '--keep', '0');

  const reader = team.reader('reader');
  reader.run('sync');
  for (const clone of [repo, reader]) {
    expect(idsIn(clone)).toEqual([...IDS, 'new'].sort());
    expect(clone.json('view', 'folded').prompts).toEqual(['Add the invoice page', 'Add a total']);
    const active = idsOf(clone.json('learn', 'list', '--status', 'active'));
    expect(active).toEqual(expect.arrayContaining([added, 'L6f370b81', 'L4d55ab28']));
    expect(clone.json('work', 'list')).toEqual([]);
  }
  for (const each of [repo, team.remote]) each.expectSound();
});
