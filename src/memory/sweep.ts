import { comparableText } from '../analysis/drafts/item-id.js';
import { alternativesOf } from '../base/glob/choices.js';
import { compareText } from '../base/text.js';
import { lastChangeTime } from '../git/history.js';
import type { Repository } from '../git/repository.js';
import { isInForce, type Learning } from '../store/memory/learning.js';
import type { Learnings } from './learnings.js';
import type { Ledger } from './ledger.js';
import { staleLearnings } from './staleness.js';
import { readUsage, type Usage } from './usage.js';

export interface SweptItem {
  id: string;
  text: string;
  reason: string;
}

const DAY_MS = 24 * 60 * 60_000;
/** Long-stale: nobody has touched the learning, or its files, for this long. */
const LONG_STALE_MS = 90 * DAY_MS;

/** Takes out of the project's tree what has served its time. The history keeps it. */
export async function sweepMemory(
  learnings: Learnings,
  ledger: Ledger,
  dryRun = false,
): Promise<SweptItem[]> {
  const { repository, project } = learnings.context;
  const all = await learnings.inTier('project');
  const inForce = all.filter((each) => isInForce(each));
  const usage = readUsage(repository);
  const unused = inForce.filter(({ id }) => !usage[id]?.used);
  const reasons = new Map([
    ...neverRelevant(unused, usage),
    ...(await longStale(repository, unused)),
    ...duplicates(inForce),
  ]);
  for (const { id, status, expires, supersededBy } of all) {
    if (status === 'superseded')
      reasons.set(id, `superseded${supersededBy ? ` by ${supersededBy}` : ''}`);
    else if (expires && expires <= new Date().toISOString())
      reasons.set(id, `expired on ${expires.slice(0, 10)}`);
  }
  const swept = [
    ...all.flatMap(({ id, text }) =>
      reasons.has(id) ? { id, text, reason: reasons.get(id) ?? '' } : [],
    ),
    ...(await ledger.finished()).map(({ id, text }) => ({ id, text, reason: 'closed' })),
  ];
  if (!dryRun && swept.length > 0)
    await project.remove(new Map(swept.map(({ id, reason }) => [id, reason])));
  return swept;
}

/** Only the same words with the same effect: "never" is all that parts a rule from its opposite. */
function duplicates(learnings: readonly Learning[]): Map<string, string> {
  const originals = new Map<string, string>();
  const reasons = new Map<string, string>();
  // Every clone must pick the same one to keep.
  for (const each of learnings.toSorted((a, b) =>
    compareText(a.createdAt + a.id, b.createdAt + b.id),
  )) {
    const words = comparableText(each.text).replace(/[`'",.;:!?]/g, '');
    const key = JSON.stringify([
      words,
      each.kind,
      each.paths.toSorted(),
      each.guard,
      each.signature,
      [each.onCommands.toSorted(), each.when, each.hold],
      each.expires,
    ]);
    const original = originals.get(key);
    if (original) reasons.set(each.id, `a duplicate of ${original}`);
    else originals.set(key, each.id);
  }
  return reasons;
}

function isLongAgo(time: number | undefined): boolean {
  return time !== undefined && Date.now() - time > LONG_STALE_MS;
}

/** A rule that nobody has tried to break is still wanted. */
function neverRelevant(learnings: readonly Learning[], usage: Usage): Map<string, string> {
  const idle = learnings.filter(
    ({ id, kind, updatedAt }) =>
      kind !== 'rule' && usage[id]?.isNeverRelevant && isLongAgo(Date.parse(updatedAt)),
  );
  return new Map(idle.map(({ id }) => [id, 'never relevant']));
}

async function longStale(repository: Repository, learnings: readonly Learning[]) {
  const old = learnings.filter(({ updatedAt }) => isLongAgo(Date.parse(updatedAt)));
  const stale = await staleLearnings(repository, old);
  const reasons = new Map<string, string>();
  for (const { id, paths } of old.filter((each) => stale.has(each.id))) {
    // Files that this branch never had may well be on another.
    if (
      isLongAgo(
        await lastChangeTime(
          repository,
          paths.flatMap((pattern) => alternativesOf(pattern)),
        ),
      )
    )
      reasons.set(
        id,
        `its files were long since ${stale.get(id) === 'gone' ? 'removed' : 'rewritten'}`,
      );
  }
  return reasons;
}
