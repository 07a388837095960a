import { authorOf } from '../config/config.js';
import { sessionSlug } from '../events/session-key.js';
import { retryOnRace } from '../git/refs.js';
import type { Clone } from '../reading/clone.js';
import { addTombstones } from '../store/apply-tombstones.js';
import { noteCleanedStarts } from '../store/cleaned-starts.js';
import { hashedName } from '../store/index/paths.js';
import type { SessionRecord } from '../store/index/record.js';
import { ownSessionTest } from '../store/ownership.js';
import { withholdForksOfPrivate } from '../sync/private.js';

export interface CleanOptions {
  /** Delete the sessions with no event in this many days. */
  days: number;
  /** Teammates' sessions too. */
  everyone?: boolean;
  dryRun?: boolean;
}

export interface CleanResult {
  dryRun: boolean;
  deleted: SessionRecord[];
}

const DAY_MS = 24 * 60 * 60_000;

/** Writes tombstones. The next sync carries them to the remote. */
export async function clean(clone: Clone, options: CleanOptions): Promise<CleanResult> {
  const { repository } = clone;
  const { days, everyone = false, dryRun = false } = options;
  if (everyone && !dryRun) clone.requirePerson("delete teammates' sessions");
  const isOwn = ownSessionTest(repository, authorOf(await repository.config()));
  const cutoff = Date.now() - days * DAY_MS;
  const deleted = (await clone.query()).filter(
    (record) => Date.parse(record.end) < cutoff && (everyone || isOwn(record)),
  );
  if (dryRun) return { dryRun, deleted };
  noteCleanedStarts(repository, deleted.filter(isOwn));
  await bury(
    clone,
    deleted.map((record) => [sessionSlug(record), record.end]),
  );
  return { dryRun, deleted };
}

/** Gives each slug its tombstone, and removes what that covers from this clone. */
export async function bury(clone: Clone, graves: readonly [string, string][]) {
  await withholdForksOfPrivate(
    clone.repository,
    graves.map(([slug]) => slug),
  );
  const hashed = graves.map(([slug, through]): [string, string] => [hashedName(slug), through]);
  await retryOnRace(() => addTombstones(clone.repository, () => Promise.resolve(hashed)));
  await clone.settle();
}
