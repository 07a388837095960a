import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

/**
 * Holds a list of names in test/cli/interface/released/ against today's. `npm run snapshots` adds new
 * names to the list and never takes one away, so a name that disappears keeps failing.
 */
export async function expectNoneGone(list, names) {
  const path = join(import.meta.dirname, '..', 'cli', 'interface', 'released', list);
  const released = existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean) : [];
  const today = new Set(names);
  const gone = released.filter((name) => !today.has(name));
  expect(gone, 'released, and gone').toEqual([]);
  await expect(`${[...today].sort().join('\n')}\n`).toMatchFileSnapshot(path);
}
