import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { daysLater } from '../../support/days-later.js';
import { eventsIn, leftovers, OPERATIONS } from '../../support/faults.js';
import { someOf, TIME_LIMIT, Trial, withFault, withNoFlush } from '../../support/faults.js';
import { Team, writeScript } from '../../support/team.js';
import { World } from '../../support/world.js';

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
    // A later step may not come in every run, and the first always does.
    const moves = new Set([steps.find(movesRefs), ...someOf(steps.filter(movesRefs), 1)]);
    const collections = [
      ...someOf(steps.filter(startsGit), 1).map((step) => [step, 'git gc -q --prune=now']),
      ...[...moves].map((step) => [step, slowCollection(trial)]),
    ];
    for (const [{ at }, script] of collections) {
      await trial.attempt(`${script.slice(0, 6)} at ${at}`, async (command) => {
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

test('a payload that is still being written is left alone, however old it looks', () => {
  const repo = new World().repo();
  const ended = repo.exec('sh', ['-c', 'echo $$']).stdout.trim();
  const paths = [process.pid, ended].map((pid) => `.git/backstory/spool/a.json.${pid}.tmp`);
  for (const path of paths) repo.write({ [path]: '{' });
  daysLater(repo, 9).run('flush');
  expect(paths.map((path) => repo.exists(path))).toEqual([true, false]);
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
