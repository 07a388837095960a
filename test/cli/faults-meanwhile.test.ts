import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../support/claude-session.js';
import { daysLater } from '../support/days-later.js';
import { eventsIn, expectGitToWork, IS_SOAK, leftovers, OPERATIONS } from '../support/faults.js';
import { SEED, someOf, TIME_LIMIT, Trial, withFault, withNoFlush } from '../support/faults.js';
import { idsIn, imported, Team, writeScript } from '../support/team.js';
import { World } from '../support/world.js';

const startsGit = ({ step }) => step.startsWith('before git');
const movesRefs = ({ step }) => step === 'before git update-ref';

/**
 * A script that starts a real gc, and returns once its prune has chosen what to delete. The deleting
 * comes later, as it does in a large repository.
 */
function slowCollection({ ann, shell, world }) {
  const git = shell.exec('sh', ['-c', 'command -v git']).stdout.trim();
  const chosen = join(world.root, 'chosen');
  const slowPrune = `[ "$1" = prune ] || exec ${git} "$@"
    ${git} prune --dry-run | sed -E 's|(..)([^ ]*).*|.git/objects/\\1/\\2|' >${chosen}.new
    mv ${chosen}.new ${chosen}; sleep 1; xargs rm -f <${chosen}`;
  writeScript(shell, 'slow/git', slowPrune);
  return `cd ${ann.path}; rm -f ${chosen}
    git --exec-path=${world.root}/slow gc -q --prune=now &
    while [ ! -e ${chosen} ] && kill -0 $!; do sleep 0.05; done`;
}

test.for(Object.keys(OPERATIONS))(
  'git gc --prune=now in the middle of a %s costs nothing',
  { timeout: TIME_LIMIT },
  async (name, { annotate }) => {
    const trial = new Trial(name);
    const { ann, steps } = trial;
    const collections = [
      ...someOf(steps.filter(startsGit), 1).map((step) => [step, 'git gc -q --prune=now']),
      ...someOf(steps.filter(movesRefs), 1).map((step) => [step, slowCollection(trial)]),
    ];
    for (const [{ step, at }, script] of collections) {
      await trial.attempt(`${script.slice(0, 6)} at step ${at}, ${step}`, async (command) => {
        withFault(ann, { at, fault: 'script', script }).try(...command);
        await trial.world.settle();
        ann.expectSound();
      });
    }
    expect(existsSync(join(trial.world.root, 'chosen'))).toBe(true);
    await annotate(`${collections.length} collections`);
  },
);

test("locks that the user's own git holds are never taken from it", async () => {
  const trial = new Trial('fold');
  const { ann, steps } = trial;
  trial.copyRepositories('saved', '.');
  const { at } = steps.findLast(({ step }) => step === 'git holds its locks');
  withFault(ann, { at }).try('sweep', '--keep=0');
  await trial.world.settle();
  ann.write({ '.git/config.lock': '', '.git/refs/heads/main.lock': '' });
  // As if the user had removed ours, and their own git had taken it again an hour later.
  const later = new Date(Date.now() + 3_600_000);
  utimesSync(join(ann.path, '.git/packed-refs.lock'), later, later);

  ann.run('list');
  expect(leftovers(ann).sort()).toEqual(
    ['config.lock', 'packed-refs.lock', 'refs/heads/main.lock'].map((name) => `.git/${name}`),
  );
});

test('a long spool that is flushed a second time, after a kill, doubles nothing', () => {
  const repo = new World().repo();
  const session = new ClaudeSession(withNoFlush(repo), 's1').prompt('First').reply('Done first.');
  session.hooks = false;
  for (let turn = 0; turn < 30; turn++) session.prompt(`Step ${turn}`).reply(`Done ${turn}.`);
  repo.exec('cp', ['-a', '.git/backstory/spool', '../spool']);
  repo.run('flush');
  const once = eventsIn(repo);

  repo.exec('sh', ['-c', 'cp -a ../spool .git/backstory; rm -r .git/backstory/cache']);
  expect(leftovers(repo)).toHaveLength(2);
  expect(eventsIn(repo)).toEqual(once);
});

test.each([true, false])(
  'a clock that jumps by days loses nothing, and holds nothing up (transcript: %s)',
  async (transcript) => {
    const team = new Team();
    const [ann, bob] = [team.member('ann'), team.member('bob')];
    const session = new ClaudeSession(ann, 's1', { transcript });
    const jumps = [9, -9, 0];
    for (const days of jumps) {
      Object.assign(session, { repo: daysLater(ann, days), clock: Date.now() + days * 864e5 });
      session.start().turn(`On day ${days}`).end();
      await team.world.settle();
      // The work that a session's end starts is throttled by the clock.
      const ref = 'refs/backstory/sessions';
      expect(team.remote.refs(ref)).toEqual(ann.refs(ref));
      daysLater(bob, -days).run('sweep', '--keep=0');
      if (days === 9) expect(team.live()).toEqual(['s1']);
    }
    bob.run('sync');
    expect(bob.json('view', 's1').prompts.sort()).toEqual(jumps.map((n) => `On day ${n}`).sort());
    expect(eventsIn(bob)).toEqual(eventsIn(ann));
    for (const repo of [ann, bob, team.remote]) repo.expectSound();
  },
);

const CROWD = IS_SOAK ? { writers: 32, kills: 1000 } : { writers: 6, kills: 15 };
/** Each with about the number of its steps, at one of which it is killed. */
const WORK = [
  ...Array(6).fill([['flush'], 24]),
  [['sync'], 40],
  [['sweep', '--keep=0'], 40],
  [['reindex'], 10],
];

test(
  `${CROWD.writers} writers, killed ${CROWD.kills} times beside gc, store each event once`,
  { timeout: TIME_LIMIT },
  async ({ annotate }) => {
    const team = new Team();
    const [ann, bob] = [team.member('ann'), team.member('bob')];
    imported(ann, 'quiet');
    const fate = fc.record({ work: fc.constantFrom(...WORK), hookStep: fc.nat(4), step: fc.nat() });
    const plan = fc.sample(fc.noBias(fate), { seed: SEED, numRuns: 20 * CROWD.kills });
    const acknowledged = [];
    const failures = [];
    let kills = 0;

    const run = async (args, at, input) => {
      const result = await withFault(ann, { at }).start('backstory', args, input);
      if (result.status === null) kills++;
      else if (result.status !== 0) failures.push(`${args[0]}: ${result.stderr}${result.stdout}`);
      return result.status === 0 && result.stderr === '';
    };
    const writer = async (_, number) => {
      const session = new ClaudeSession(ann, `s${number % 8}`, { transcript: false });
      while (kills < CROWD.kills) {
        const { work, hookStep, step } = plan.pop();
        const id = `call${plan.length}`;
        const call = { tool_name: 'Bash', tool_use_id: id, tool_input: { command: `run ${id}` } };
        const payload = session.payload('PostToolUse', { ...call, tool_response: {} });
        if (await run(['log', 'PostToolUse'], hookStep, payload)) acknowledged.push(id);
        await run(work[0], step % work[1]);
      }
    };
    const collector = async () => {
      while (kills < CROWD.kills) await ann.start('sh', ['-c', 'git gc -q --prune=now; sleep 5']);
    };
    await Promise.all([collector(), ...Array.from({ length: CROWD.writers }, writer)]);
    await team.world.settle();

    for (const clone of [ann, bob]) {
      clone.run('sync');
      const events = Object.values(eventsIn(clone)).flat();
      const stored = events.filter(({ kind }) => kind === 'command').map(({ id }) => id);
      expect(stored.sort()).toEqual(acknowledged.sort());
      expect(idsIn(clone)).toContain('quiet');
    }
    for (const repo of [ann, bob, team.remote]) repo.expectSound();
    expectGitToWork(ann);
    expect(leftovers(ann)).toEqual([]);
    const causes = new Set(failures.map((text) => text.replace(/[0-9a-f]{6,}/g, '').trim()));
    await annotate(
      `${kills} kills, ${acknowledged.length} events, ${failures.length} runs gave up`,
    );
    for (const cause of causes) await annotate(cause);
  },
);
