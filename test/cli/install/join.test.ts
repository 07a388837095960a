import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { atTerminal, imported, inAgent, Team } from '../../support/team.js';

const sharingOf = (repo) =>
  JSON.parse(repo.try('doctor', '--json').stdout).checks.find(({ name }) => name === 'sharing');
const greetingOf = (repo, id, source = 'startup') =>
  JSON.parse(new ClaudeSession(repo, id).hook('SessionStart', { source }).lastHookOutput || '{}')
    .systemMessage;

function teamThatShares() {
  const team = new Team();
  const ann = team.member('ann');
  ann.run('init', '--agent', 'claude-code');
  ann.commit('Record sessions');
  ann.git('push', '-q', '--no-verify');
  imported(ann, 'first');
  ann.run('learn', 'add', 'Use pnpm, never npm', '--kind', 'rule');
  ann.run('sync');
  return { team, ann };
}

test('join takes a fresh clone to the lessons and to sharing, and can be run again', () => {
  const { team } = teamThatShares();
  const bo = team.reader('bo');
  for (const command of [
    ['list'],
    ['search', 'pnpm'],
    ['learn', 'list'],
    ['cost'],
    ['view', 'first'],
  ]) {
    expect(bo.try(...command).stderr).toContain('This clone has never synced');
  }
  expect(sharingOf(bo)).toMatchObject({ status: 'warn', fix: 'To take part: backstory join' });
  expect(bo.try('join').status).toBe(2);
  expect(inAgent(bo).try('join', '--yes').status).not.toBe(0);
  expect(bo.exists('.claude/settings.local.json')).toBe(false);

  const said = bo.run('join', '--yes');
  expect(said).toContain('ann added the rule');
  expect(said).toContain(`Everyone who can read ${team.url}`);
  expect(said).toMatch(/checks passed/);
  expect(bo.git('status', '--porcelain')).toBe('');
  expect(bo.exists('.claude/settings.local.json')).toBe(true);
  expect(bo.try('search', 'nothing-like-it').stderr).toBe('');
  expect(bo.json('status').remotes).toMatchObject([{ sharing: true, pushedOnly: true }]);
  expect(sharingOf(bo).status).toBe('ok');

  const config = bo.read('.git/config');
  expect(bo.run('join', '--yes')).toContain('You already share with origin');
  expect(bo.read('.git/config')).toBe(config);
});

test('a no to sharing leaves a reader, whom status names to the others', async () => {
  const { team, ann } = teamThatShares();
  const bo = team.reader('bo');
  const { status, screen } = await atTerminal(bo, 'join', 'n\n', 'n\n');
  expect(screen).toMatch(/You publish nothing.*Download a model.*Your team shares on origin/s);
  expect(status).toBe(0);
  expect(bo.json('learn', 'list')).toHaveLength(1);

  bo.commit('By hand', { 'tax.js': 'tax' });
  bo.identify('dependabot[bot]');
  bo.commit('Bump', { 'lock.txt': '2' });
  bo.git('push', '-q');
  ann.git('fetch', '-q');
  expect(ann.json('status').remotes[0].notSharing).toEqual(['Dev', 'bo']);
});

test('the start of a session says that it is recorded, where it goes and what was given', async () => {
  const { team } = teamThatShares();
  const bo = team.reader('bo');
  bo.git('config', 'backstory.autoFetch', 'false');
  expect(greetingOf(bo, 'one')).toBe(
    'Backstory is recording. This session stays on this machine until you run backstory join. No team notes given.',
  );
  bo.run('join', '--yes');
  expect(greetingOf(bo, 'two')).toMatch(
    /goes to origin once you push its code .* 1 team note given\.$/,
  );
  expect(greetingOf(bo, 'two', 'compact')).toBeUndefined();
  expect(greetingOf(bo.withEnv({ BACKSTORY_RECALL: '0' }), 'three')).toContain('No team notes');
  expect(greetingOf(bo.withEnv({ BACKSTORY_CAPTURE: '0' }), 'four')).toBeUndefined();
  bo.git('config', 'backstory.quiet', 'true');
  expect(greetingOf(bo, 'five')).toBeUndefined();
  await team.world.settle();
});

test('a push whose background sync could not log in is reported until one succeeds', async () => {
  const { team, ann } = teamThatShares();
  // The person's own push gets through, and nothing else does.
  ann.git('config', 'remote.origin.uploadpack', 'false');
  imported(ann, 'second');
  ann.commit('More', { 'more.js': 'more' });
  ann.git('push', '-q');
  await team.world.settle();
  ann.git('config', '--unset', 'remote.origin.uploadpack');
  ann.run('review');
  expect(sharingOf(ann)).toMatchObject({
    status: 'warn',
    message: expect.stringContaining('last try to push'),
  });
  ann.run('sync');
  expect(sharingOf(ann).status).toBe('ok');
});
