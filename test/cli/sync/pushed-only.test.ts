import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { onRelease } from '../../support/released.js';
import { atTerminal, inAgent, Team } from '../../support/team.js';
import { Clock, WorkingAgent } from '../../support/working-agent.js';

const TAX = 'export const taxOf = (amount) => amount * rateOfTax;\n';
const COUPON = 'export const couponOff = (total) => total - couponValue;\n';

function teamWithAnn() {
  const team = new Team();
  return { team, ann: team.member('ann', '--pushed-only'), time: new Clock() };
}

/** Without the push hook, so that the test decides when a sync runs. */
const push = (repo, branch = 'HEAD') => repo.git('push', '-q', '--no-verify', 'origin', branch);
const pushedBy = (repo) => repo.json('sync').remotes[0].pushed.sort();

test('a session goes once its code has reached the remote, and talk and dead ends stay', () => {
  const { team, ann, time } = teamWithAnn();
  new WorkingAgent(ann, 'talk', time, 'Why is Bo always late with reviews').done();
  new WorkingAgent(ann, 'dead-end', time, 'Try a flat tax')
    .save('tax.js', 'export const flatTax = () => 12345;\n')
    .done();
  new WorkingAgent(ann, 'tax', time, 'Add tax to the cart').save('tax.js', TAX).done();
  expect(pushedBy(ann)).toEqual([]);

  time.later(ann).commit('Add tax');
  ann.git('checkout', '-qb', 'coupons');
  new WorkingAgent(ann, 'coupon', time, 'Add coupons to the cart').save('coupon.js', COUPON).done();
  time.later(ann).commit('Add coupons');
  ann.git('checkout', '-q', 'main');
  expect(pushedBy(ann)).toEqual([]);
  expect(ann.json('status').remotes).toMatchObject([
    { pushedOnly: true, notPushed: 3, nextPush: [{ id: 'tax', title: 'Add tax to the cart' }] },
  ]);
  expect(ann.run('status')).toMatch(/The next push publishes these.*\n +tax +Add tax to the cart/);

  push(ann);
  expect(pushedBy(ann)).toEqual(['tax']);
  expect(team.remote.everyObject()).not.toMatch(/always late|flat tax|coupon/i);

  // Another id for the commit, and no tracking branch to tell of the push.
  ann.git('checkout', '-q', 'coupons');
  time.later(ann).git('commit', '-q', '--amend', '-m', 'Coupons, reworded');
  ann.git('push', '-q', '--no-verify', team.url, 'coupons');
  expect(pushedBy(ann)).toEqual(['coupon']);

  expect(ann.run('share', '--session', 'talk')).toContain('Published talk on origin');
  expect(team.live().sort()).toEqual(['coupon', 'talk', 'tax']);
});

test("a teammate's commit with the same line publishes nothing", () => {
  const { team, ann, time } = teamWithAnn();
  new WorkingAgent(ann, 'mine', time, 'Add tax to the cart').save('tax.js', TAX).done();
  const bo = team.reader('bo');
  time.later(bo).commit('Tax', { 'tax.js': TAX });
  push(bo);
  ann.git('fetch', '-q');
  expect(pushedBy(ann)).toEqual([]);
});

test('a session that only checked goes with new code, and not for a look at main', async () => {
  const team = new Team();
  const ann = team.member('ann', '--pushed-only');
  const check = async (id) => {
    new ClaudeSession(ann, id, { transcript: false })
      .start()
      .prompt('Run the tests')
      .bash('npm test', 'Tests: 5 passed')
      .reply('They pass.');
    await team.world.settle();
  };
  await check('look');
  ann.write({ 'tax.js': TAX });
  new ClaudeSession(ann, 'wrote', { transcript: false })
    .prompt('Add tax')
    .write('tax.js', TAX)
    .reply('Done.');
  await check('before-commit');
  ann.commit('Add tax');
  await check('after-commit');
  expect(pushedBy(ann)).toEqual([]);

  // Git's reflog, which tells when the push was, counts whole seconds.
  await sleep(1100);
  push(ann);
  expect(pushedBy(ann)).toEqual(['after-commit', 'before-commit', 'wrote']);
});

test('a check does not go with a sibling branch, nor take unpushed edits along', async () => {
  const team = new Team();
  const ann = team.member('ann', '--pushed-only');
  const begin = (id) => new ClaudeSession(ann, id, { transcript: false }).start().prompt('Go on');
  const check = (session) => {
    session.bash('npm test', 'Tests: 5 passed').reply('They pass.');
    return team.world.settle();
  };
  ann.git('checkout', '-qb', 'idea');
  await check(begin('beside'));
  ann.git('checkout', '-qb', 'tax', 'main');
  ann.commit('Add tax', { 'tax.js': TAX });
  push(ann);

  const session = begin('uncommitted');
  ann.write({ 'coupon.js': COUPON });
  await check(session.write('coupon.js', COUPON));
  expect(pushedBy(ann)).toEqual([]);

  ann.commit('Add coupons');
  push(ann);
  expect(pushedBy(ann)).toEqual(['uncommitted']);
});

test('a repository for sessions alone gets them once the code is on the default remote', () => {
  const team = new Team();
  const [ann, time, memory] = [team.reader('ann'), new Clock(), team.world.bare('memory.git')];
  expect(ann.run('share', memory.path, '--pushed-only', '--existing', '--yes')).toContain(
    'has reached origin',
  );
  new WorkingAgent(ann, 'tax', time, 'Add tax to the cart').save('tax.js', TAX).done();
  time.later(ann).commit('Add tax');
  ann.run('sync');
  expect(memory.refs('refs/backstory/sessions')).toEqual({});
  push(ann);
  ann.run('sync');
  expect(Object.keys(memory.refs('refs/backstory/sessions'))).toHaveLength(1);
  expect(team.remote.refs()).toEqual({});
});

test('asking chooses the mode, --yes and an earlier consent keep theirs', async () => {
  const team = new Team();
  const [ann, bo] = [team.reader('ann'), team.reader('bo')];
  const isPushedOnly = (repo) => repo.json('status').remotes[0].pushedOnly;
  expect((await atTerminal(ann, 'share origin', 'y\n')).screen).toContain(
    'Talk that changed nothing stays here',
  );
  ann.run('share', 'origin', '--existing', '--yes');
  expect(isPushedOnly(ann)).toBe(true);
  ann.run('share', 'origin', '--no-pushed-only', '--yes');
  expect(isPushedOnly(ann)).toBe(false);

  bo.run('share', 'origin', '--yes');
  await atTerminal(bo, 'share origin', 'y\n');
  bo.run('join', '--yes');
  expect(isPushedOnly(bo)).toBe(false);
});

test('the first release, run in such a clone, publishes nothing', (context) => {
  const { team, ann, time } = teamWithAnn();
  new WorkingAgent(ann, 'talk', time, 'Why is Bo always late with reviews').done();
  onRelease(ann, context).run('sync');
  expect(team.live()).toEqual([]);
});

test('share --session without a consent asks, and sends that session and nothing else', () => {
  const team = new Team();
  const [ann, time] = [team.reader('ann'), new Clock()];
  for (const id of ['handoff', 'other', 'hush'])
    new WorkingAgent(ann, id, time, `Plan the ${id} work`).done();
  ann.run('learn', 'add', 'Deploy only on weekdays');
  ann.run('private', 'hush');
  expect(ann.try('share', '--session', 'handoff').status).toBe(2);
  expect(inAgent(ann).try('share', '--session', 'handoff', '--yes').status).not.toBe(0);
  expect(ann.try('share', '--session', 'hush', '--yes').stderr).toContain('is private');
  expect(team.remote.refs()).toEqual({});

  ann.run('share', '--session', 'handoff', '--yes');
  ann.run('sync');
  expect(team.remote.everyObject()).not.toMatch(/other work|hush|weekdays/);
  expect(ann.json('status').remotes[0]).toMatchObject({ sharing: false, unsharedLearnings: 1 });
  expect(team.reader('bo').run('resume', 'handoff')).toContain('Plan the handoff work');
});
