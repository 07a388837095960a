import type { AnyCommand } from '../definition.js';

/** Commands whose start is measured. Each has a name of one word, which no other command shares. */
const EVERYDAY = new Map<string | undefined, () => Promise<AnyCommand>>([
  ['list', async () => (await import('./read/list.js')).ListCommand],
  ['query', async () => (await import('./read/list.js')).QueryCommand],
  ['search', async () => (await import('./read/search.js')).SearchCommand],
  ['why', async () => (await import('./review/why.js')).WhyCommand],
  ['review', async () => (await import('./review/review.js')).ReviewCommand],
  ['cost', async () => (await import('./insight/cost.js')).CostCommand],
  ['flush', async () => (await import('./record/flush.js')).FlushCommand],
  ['sync', async () => (await import('./share/sync.js')).SyncCommand],
]);

/** The commands that may be meant. Loading them all takes a tenth of the time of a `list`. */
export async function commandsFor(firstWord: string | undefined): Promise<readonly AnyCommand[]> {
  const load = EVERYDAY.get(firstWord);
  return load ? [await load()] : (await import('./index.js')).COMMANDS;
}
