import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { eventsIn, expectGitToWork, IS_SOAK, leftovers } from '../../support/faults.js';
import { SEED, TIME_LIMIT, withFault } from '../../support/faults.js';
import { idsIn, imported, Team } from '../../support/team.js';

const CROWD = IS_SOAK ? { writers: 32, kills: 1000 } : { writers: 6, kills: 15 };
/** Each with about the number of its steps, at one of which it is killed. */
const WORK = [
  ...Array(24).fill([['flush'], 20]),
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
    const fate = fc.record({
      work: fc.constantFrom(...WORK),
      hookStep: fc.nat(11),
      step: fc.nat(),
    });
    const plan = fc.sample(fc.noBias(fate), { seed: SEED, numRuns: 20 * CROWD.kills });
    const acknowledged = [];
    const failures = [];
    let kills = 0;
    let survivingHooks = 0;

    const run = async (args, at, input) => {
      const result = await withFault(ann, { at }).start('backstory', args, input);
      if (result.status === null) kills++;
      else if (result.status !== 0) failures.push(`${args[0]}: ${result.stderr}${result.stdout}`);
      if (args[0] === 'log' && result.status !== null) survivingHooks++;
      return result.status === 0 && result.stderr === '';
    };
    const writer = async (_, number) => {
      const session = new ClaudeSession(ann, `s${number % 8}`, { transcript: false });
      while (kills < CROWD.kills || survivingHooks <= CROWD.kills / 5) {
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

    // Otherwise a hook that refuses every event would lose none.
    expect(acknowledged).toHaveLength(survivingHooks);
    expect(acknowledged.length).toBeGreaterThan(CROWD.kills / 5);

    for (const clone of [ann, bob]) {
      clone.run('sync');
      const events = Object.values(eventsIn(clone)).flat();
      const stored = events.filter(({ kind }) => kind === 'command').map(({ id }) => id);
      // A hook may be killed after it has written its event.
      expect(stored).toEqual(expect.arrayContaining(acknowledged));
      expect(stored).toEqual([...new Set(stored)]);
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
