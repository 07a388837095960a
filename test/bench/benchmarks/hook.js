import assert from 'node:assert/strict';
import { storeOf } from '../fixtures.js';
import { GeneratedSession } from '../generate/session.js';
import { emptyNode, race } from '../measure.js';
import { number, printRace } from '../report.js';

export default async function hook(scratch, { sessions, rounds = 41 }) {
  const stores = [...new Set([10, sessions])].map((size) => {
    const repo = storeOf(scratch, size);
    const session = new GeneratedSession('hook', { root: repo.path }).turn({ calls: rounds + 1 });
    const prepare = (round) => {
      const payload = session.payloads[round + 1];
      const args = [scratch.program, 'log', payload.hook_event_name];
      return { repo, args, input: JSON.stringify(payload) };
    };
    return { name: `at ${number(size)} sessions`, prepare, repo, session };
  });
  const results = await race([emptyNode(stores[0].repo), ...stores], rounds);

  // A hook succeeds whatever happens, so only the store shows that it did its work.
  for (const { repo, session } of stores) {
    assert.deepEqual(repo.json('flush').recorded, [session.id]);
  }
  printRace('The hook after a tool call', results, { maxRatio: 1.4 });
}
