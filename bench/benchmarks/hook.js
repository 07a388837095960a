import assert from 'node:assert/strict';
import { usedStoreOf } from '../used-store.js';
import { GeneratedSession } from '../generate/session.js';
import { raceSizes } from '../growth.js';

/** A session's first hooks also fill caches, so a few rounds would mislead. */
const FEWEST_ROUNDS = 41;

export default async function hook(scratch, { sizes, rounds: asked = 0 }) {
  const rounds = Math.max(asked, FEWEST_ROUNDS);
  const hooked = [];
  await raceSizes('The hook after a tool call', { scratch, sizes, rounds }, (size) => {
    const repo = usedStoreOf(scratch, size);
    const session = new GeneratedSession('hook', { root: repo.path }).turn({ calls: rounds + 1 });
    hooked.push({ repo, session });
    const prepare = (round) => {
      const payload = session.payloads[round + 1];
      const args = [scratch.program, 'log', payload.hook_event_name];
      return { repo, args, input: JSON.stringify(payload) };
    };
    return [{ name: 'hook: a tool call', prepare, maxRatio: 1.4, growth: 'flat' }];
  });

  // A hook succeeds whatever happens, so only the store shows that it did its work.
  for (const { repo, session } of hooked) {
    assert.deepEqual(repo.json('flush').recorded, [session.id]);
  }
}
