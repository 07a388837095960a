import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectGitToWork, OPERATIONS, someOf, TIME_LIMIT } from '../../support/faults.js';
import { IS_SOAK, Trial, withFault } from '../../support/faults.js';
import { useNewGit } from '../../support/new-git.js';
import { World } from '../../support/world.js';

const KILLS = 4;
const holdsLocks = ({ step }) => step === 'git holds its locks';

/** Whether it was killed. How many caches and refs a run writes depends on timing, so a step may not come. */
async function killAt(trial, { step, at }) {
  const trace = join(trial.world.root, 'survived.json');
  let status;
  await trial.attempt(`killed at ${at}`, async (command) => {
    ({ status } = withFault(trial.ann, { at, trace }).try(...command));
    if (status !== null) {
      const reached = JSON.parse(readFileSync(trace, 'utf8')).map((each) => each.at);
      expect({ status, hasCome: reached.includes(at) }).toEqual({ status: 0, hasCome: false });
    }
    await trial.world.settle();
    // Unless git itself was killed, the user need not wait for our next run.
    if (!holdsLocks({ step })) expectGitToWork(trial.ann);
  });
  return status === null;
}

test.for(Object.keys(OPERATIONS))(
  'a %s that is killed at any step is made good by the next',
  { timeout: TIME_LIMIT },
  async (name, { annotate }) => {
    const trial = new Trial(name);
    let wasKilledWithLocks = false;
    for (const step of trial.steps.filter(holdsLocks).toReversed()) {
      wasKilledWithLocks ||= await killAt(trial, step);
    }
    expect(wasKilledWithLocks).toBe(true);
    // A step that does not come is made up for by another, so every run has all of its kills.
    const wanted = IS_SOAK ? Math.floor(0.8 * trial.steps.length) : KILLS;
    let kills = 0;
    for (const step of someOf(trial.steps, 2 * KILLS)) {
      if ((IS_SOAK || kills < wanted) && (await killAt(trial, step))) kills++;
    }
    expect(kills).toBeGreaterThanOrEqual(wanted);
    await annotate(`${kills} of ${trial.steps.length} steps`);
  },
);

test('with reftable, the lock on all refs that our killed git held is cleared', async (context) => {
  const world = useNewGit(new World(), context);
  world.env.GIT_DEFAULT_REF_FORMAT = 'reftable';
  const trial = new Trial('flush', world);
  expect(trial.ann.exists('.git/reftable')).toBe(true);
  expect(await killAt(trial, trial.steps.find(holdsLocks))).toBe(true);
});
