import { setImmediate as letGitWork } from 'node:timers/promises';
import type { AgentAdapter, ReadProgress, Transcript } from '../agents/adapter.js';
import { gapIn, type Gap } from '../events/gaps.js';
import type { Observation } from '../events/observation.js';
import type { SessionUpdate } from '../store/session-update.js';
import type { EventMaker } from './event-maker.js';
import { PrivateTurns } from './private-turns.js';
import { UniqueIds } from './unique-ids.js';

/** Events can keep the text they were cut from alive, so memory is bounded by bytes read. */
export const BATCH_BYTES = 24 * 1024 * 1024;

export interface TranscriptReading {
  adapter: AgentAdapter;
  transcript: Transcript;
  progress: ReadProgress;
  maker: EventMaker;
  update: SessionUpdate;
  /** Those of earlier readings, where `progress` goes on from one. */
  ids?: UniqueIds;
  privateTurns?: PrivateTurns;
  /** Is shown what is new, and gives what may be stored. */
  sift?: (fresh: Observation[]) => Observation[];
  /** Stores what the update has gathered so far. */
  commit: () => Promise<void>;
  onProgress?: () => void;
  /** Hears of every gap, whether or not it is stored already. */
  onGap?: (id: string, gap: Gap) => void;
}

/** Adds a transcript's new events to an update, and returns how many there were. */
export async function readTranscript(reading: TranscriptReading): Promise<number> {
  const { adapter, transcript, progress, maker, update } = reading;
  if (adapter.hooksKnowMore && update.hasHookEvents) return 0;
  const { ids = new UniqueIds((id) => update.has(id)), sift = (fresh: Observation[]) => fresh } =
    reading;
  const { privateTurns = new PrivateTurns(update.withheldSince) } = reading;
  let added = 0;
  let committedAt = progress.bytes;
  for (const observations of adapter.readTranscript(transcript, progress)) {
    const fresh = ids
      .applyTo(observations)
      .filter(({ id, formerId = id }) => !update.has(id) && !update.has(formerId));
    privateTurns.note(observations);
    const events = await maker.make(sift(privateTurns.veil(fresh)));
    added += update.add(events);
    for (const seen of observations) {
      const gap = gapIn(seen);
      if (gap) reading.onGap?.(seen.id, gap);
    }
    reading.onProgress?.();
    await letGitWork();
    if (progress.bytes - committedAt < BATCH_BYTES) continue;
    await reading.commit();
    committedAt = progress.bytes;
  }
  return added;
}
