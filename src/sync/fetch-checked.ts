import { mapInGroups } from '../base/groups.js';
import { isPartialClone } from '../config/remotes.js';
import { inspectObjects, isEndless } from '../git/inspect.js';
import type { GitConfig, Repository } from '../git/repository.js';
import { Unreachable, type FetchFailures, type Transport } from '../git/transport.js';

interface Source {
  repository: Repository;
  git: GitConfig;
  transport: Transport;
}

const TIPS_AT_ONCE = 256;

/**
 * Fetches commits, and returns those that no ref of ours may point at. `earlier` gives, for a
 * tip with a very large tree, the version that we have: only the paths that changed are checked.
 */
export async function fetchChecked(
  source: Source,
  tips: readonly string[],
  known: readonly string[] = [],
  earlier: ReadonlyMap<string, string> = new Map(),
): Promise<FetchFailures> {
  const { repository, git, transport } = source;
  const failures = await transport.fetch(tips, known);
  const arrived = tips.filter((tip) => !failures.has(tip));
  if (isPartialClone(git)) await fillIn(source, arrived);

  const whole = arrived.filter((tip) => !earlier.has(tip));
  for (const tip of await withOversized(repository, whole, known)) failures.set(tip, 'invalid');
  await mapInGroups(TIPS_AT_ONCE, arrived, async (tip) => {
    if (await isEndless(repository.objects, tip, earlier.get(tip))) failures.set(tip, 'invalid');
  });
  return failures;
}

/** Git asks for nothing under a commit that the user's own filtered fetch has brought. */
async function fillIn({ repository, transport }: Source, tips: readonly string[]): Promise<void> {
  const { missing } = await inspectObjects(repository, tips, []);
  if ((await transport.fetch(missing)).size === 0) return;
  throw new Unreachable('it would not send the objects that this partial clone lacks');
}

async function withOversized(
  repository: Repository,
  tips: readonly string[],
  known: readonly string[],
): Promise<string[]> {
  if (!(await inspectObjects(repository, tips, known)).hasOversized) return [];
  if (tips.length === 1) return [...tips];
  const half = Math.ceil(tips.length / 2);
  const first = await withOversized(repository, tips.slice(0, half), known);
  return first.concat(await withOversized(repository, tips.slice(half), known));
}
