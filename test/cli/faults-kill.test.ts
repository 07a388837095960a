import { expect, test } from 'vitest';
import { expectGitToWork, OPERATIONS, someOf, TIME_LIMIT } from '../support/faults.js';
import { Trial, withFault } from '../support/faults.js';
import { useNewGit } from '../support/new-git.js';
import { World } from '../support/world.js';

const holdsLocks = ({ step }) => step === 'git holds its locks';

function killAt(trial, { step, at }) {
  return trial.attempt(`killed at ${at}`, async (command) => {
    const { status } = withFault(trial.ann, { at }).try(...command);
    // Only these two caches are written in some runs and not in others.
    expect(/snapshot|indexed-refs/.test(step) ? [null, 0] : [null]).toContain(status);
    await trial.world.settle();
    // Unless git itself was killed, the user need not wait for our next run.
    if (!holdsLocks({ step })) expectGitToWork(trial.ann);
  });
}

test.for(Object.keys(OPERATIONS))(
  'a %s that is killed at any step is made good by the next',
  { timeout: TIME_LIMIT },
  async (name, { annotate }) => {
    const trial = new Trial(name);
    const steps = new Set([...someOf(trial.steps, 4), trial.steps.findLast(holdsLocks)]);
    for (const step of steps) await killAt(trial, step);
    await annotate(`${steps.size} of ${trial.steps.length} steps`);
  },
);

test('with reftable, the lock on all refs that our killed git held is cleared', async (context) => {
  const world = useNewGit(new World(), context);
  world.env.GIT_DEFAULT_REF_FORMAT = 'reftable';
  const trial = new Trial('flush', world);
  expect(trial.ann.exists('.git/reftable')).toBe(true);
  await killAt(trial, trial.steps.find(holdsLocks));
});
