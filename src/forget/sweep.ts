import { defaultBranchSettings } from '../config/default-branch.js';
import { syncedRemotes } from '../config/remotes.js';
import { Memory } from '../memory/memory.js';
import type { SweptItem } from '../memory/sweep.js';
import type { Clone } from '../reading/clone.js';
import { LIVE_SESSIONS } from '../store/fold-rule.js';
import { sweepLocally, type LocalSweep } from '../store/folding.js';
import type { SessionRecord } from '../store/index/record.js';
import { withWriteLock } from '../store/write-lock.js';
import type { SyncOptions } from '../sync/round.js';
import { syncEach, type SyncReport } from '../sync/sync-remotes.js';
import { clean } from './clean.js';

export interface SweepOptions extends Pick<SyncOptions, 'dryRun' | 'interactive' | 'onProgress'> {
  /** How many sessions keep a ref of their own. */
  keep?: number;
  /** Apply the retention to teammates' sessions too. */
  everyone?: boolean;
}

export interface SweepResult extends SyncReport {
  dryRun: boolean;
  /** Null when nothing expires. */
  retentionDays: number | null;
  expired: SessionRecord[];
  /** Learnings and work that left the memory's tree. */
  swept: SweptItem[];
  local: LocalSweep;
}

/** Applies the retention, folds quiet sessions and frees deleted ones, here and where we share. */
export async function sweep(clone: Clone, options: SweepOptions): Promise<SweepResult> {
  const { repository } = clone;
  const { keep = LIVE_SESSIONS, everyone, dryRun = false } = options;
  if (everyone && !dryRun) clone.requirePerson("delete teammates' sessions");
  await clone.catchUp();
  const git = await repository.config();
  const shared = syncedRemotes(git).filter(({ consent, lapsed }) => consent ?? lapsed);
  const days = (await defaultBranchSettings(repository, git)).retention?.days;

  let expired: SessionRecord[] = [];
  if (days !== undefined) {
    // A session that was resumed elsewhere is not as old as it looks from here.
    await syncEach(repository, shared, { ...options, fetchOnly: true });
    expired = (await clean(clone, { days, everyone, dryRun })).deleted;
  }
  const memory = await Memory.open(clone);
  const swept = await memory.sweep({ dryRun });
  const report = await syncEach(repository, shared, { ...options, sweepKeeping: keep });
  const local = await withWriteLock(repository, () =>
    sweepLocally(repository, { keep, freeing: true, dryRun }),
  );
  await clone.settle();
  return { dryRun, retentionDays: days ?? null, expired, swept, local, ...report };
}
