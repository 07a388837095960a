import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { onRelease } from '../../support/released.js';
import { Team } from '../../support/team.js';
import { Clock, WorkingAgent } from '../../support/working-agent.js';

const FILE = '.backstory-rules.md';
const RULE = 'Never reset the database by hand';

const hook = (repo, event, fields) =>
  new ClaudeSession(repo, 'now').hook(event, fields).lastHookOutput;
const beforeRunning = (repo, command) =>
  hook(repo, 'PreToolUse', { tool_name: 'Bash', tool_input: { command } });
const atStart = (repo) => hook(repo, 'SessionStart', { source: 'startup' });
const addGuard = (repo, text, command) =>
  repo.json('learn', 'add', text, '--deny-command', command).id;

function merge(repo) {
  repo.git('add', '--all');
  repo.git('commit', '-qm', 'Pin the rules');
  repo.git('push', '-q', '--no-verify', 'origin', 'HEAD:main');
}

function teamWithPin(...flags) {
  const team = new Team();
  const ann = team.member('ann');
  const id = addGuard(ann, RULE, 'dropdb');
  expect(ann.run('rules', '--pin', ...flags)).toContain(`+${RULE}`);
  merge(ann);
  ann.run('sync');
  return { team, ann, id };
}

test('a pinned rule holds in hooks and in review, whatever the refs and the branch say', () => {
  const { team, ann, id } = teamWithPin();
  const bo = team.member('bo');
  const { permissionDecisionReason } = JSON.parse(
    beforeRunning(bo, 'dropdb shop'),
  ).hookSpecificOutput;
  expect(permissionDecisionReason.split('\n')[0]).toContain(RULE);
  expect(bo.json('learn', 'list')).toMatchObject([{ id, pinned: true }]);
  expect(bo.run('learn', 'show', id)).toContain('on the default branch');

  expect(bo.run('sync')).toContain(`ann added the rule ${id}`);
  expect(bo.try('learn', 'retire', id).stderr).toContain('is pinned, and holds as it was');
  bo.git('checkout', '-qb', 'reset');
  bo.git('rm', '-q', FILE);
  const time = new Clock();
  time.now = Date.now();
  new WorkingAgent(bo, 'work', time, 'Start afresh')
    .bash('dropdb shop')
    .save('db.js', 'export const freshDatabase = true;\n')
    .done();
  time.later(bo).commit('Start afresh');
  bo.run('sync');
  expect(beforeRunning(bo, 'dropdb shop')).toContain('"deny"');
  const review = JSON.parse(bo.try('review', '--json').stdout);
  expect(review.verdict).toBe('fail');
  expect(review.findings.map(({ rule }) => rule)).toContain('rule-broken');

  expect(ann.run('sync')).toContain(`bo retired the rule ${id}`);
  expect(ann.run('status')).toMatch(RegExp(`bo retired the rule ${id}.*until it is pinned`));
  const pinning = ann.try('rules', '--pin');
  expect(pinning.stdout).toContain(`-${RULE}`);
  expect(pinning.stderr).toContain(`This unpins ${id}`);
  expect(beforeRunning(ann, 'dropdb shop')).toContain('"deny"');
  merge(ann);
  expect(beforeRunning(ann, 'dropdb shop')).toBe('');
});

test("with --only, a teammate's rule waits for its pin, and their lessons are marked", (context) => {
  const { team, ann } = teamWithPin('--only');
  const bo = team.member('bo');
  const added = bo.try('learn', 'add', 'Never deploy', '--deny-command', 'deployctl');
  expect(added.stderr).toContain('acts for you alone');
  bo.run('learn', 'add', 'Seed the fixtures first', '--on-command', 'seedctl', '--hold');
  bo.run('sync');
  ann.run('sync');
  expect(beforeRunning(bo, 'deployctl up')).toContain('"deny"');
  expect(beforeRunning(ann, 'deployctl up')).toBe('');
  expect(atStart(ann)).not.toContain('Never deploy');
  const lesson = beforeRunning(ann, 'seedctl load');
  expect(lesson).toContain('by bo, unreviewed] Seed the fixtures first');
  expect(lesson).not.toContain('"deny"');
  expect(ann.run('status')).toMatch(
    /bo added the rule \w+ on [\d-]+ \(no effect until it is pinned\): "Never deploy"/,
  );

  // A clone that never synced must not unpin what it does not know.
  const cy = team.reader('cy');
  expect(cy.run('rules', '--pin')).toContain('Nothing to change, with 1 active rule');
  expect(bo.json('rules', '--pin')).toMatchObject({ rules: 2, only: true });
  merge(bo);
  ann.git('fetch', '-q');
  expect(beforeRunning(ann, 'deployctl up')).toContain('"deny"');
  expect(onRelease(ann, context).json('learn', 'list')).toHaveLength(3);
});

test('a review says what a branch does to the pinned rules, and not what the base did since', () => {
  const { team, ann, id } = teamWithPin('--only');
  const bo = team.reader('bo');
  bo.git('checkout', '-qb', 'relax');
  const pinned = bo.read(FILE);
  addGuard(ann, 'Never deploy', 'deployctl');
  ann.run('rules', '--pin');
  merge(ann);
  bo.git('fetch', '-q');
  const notesOn = (text) => {
    if (text === undefined) bo.git('rm', '-q', FILE);
    bo.commit('Relax', text === undefined ? {} : { [FILE]: text });
    const findings = bo.json('review').findings.filter(({ rule }) => rule === 'rule-changed');
    return findings.map(({ level, message }) => `${level}: ${message}`);
  };

  expect(notesOn(pinned.replace('# Team rules', '# Our rules'))).toEqual([]);
  expect(notesOn(pinned.replace('dropdb', 'dropuser'))).toEqual([
    `note: This branch changes ${id}, which holds until it is merged: ${RULE}`,
  ]);
  expect(notesOn(undefined)).toEqual([
    `note: This branch unpins ${id}, which holds until it is merged: ${RULE}`,
    "note: Once this branch is merged, a teammate's rule acts without being pinned.",
  ]);
  expect(bo.run('review')).toContain(`unpins ${id}`);
  expect(bo.run('review', '--format', 'markdown')).toContain(`unpins ${id}`);
});

test('a mistake in the file is named, and lifts no rule', () => {
  const { team, ann } = teamWithPin();
  ann.write({ [FILE]: ann.read(FILE).replace('deny-command', 'deny-comand') });
  expect(ann.try('rules', '--pin').stderr).toMatch(
    /line \d+: a rule has no setting named deny-comand/,
  );
  merge(ann);
  const bo = team.reader('bo');
  expect(beforeRunning(bo, 'dropdb shop')).toContain('"deny"');
  expect(bo.run('status')).toContain('the version before it holds');
});
