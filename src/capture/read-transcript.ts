import { setImmediate as letGitWork } from 'node:timers/promises';
import type { AgentAdapter, ReadProgress, Transcript } from '../agents/adapter.js';
import type { SessionDraft } from '../store/session-draft.js';
import type { EventMaker } from './event-maker.js';

/** Events can keep the text they were cut from alive, so memory is bounded by bytes read. */
export const BATCH_BYTES = 24 * 1024 * 1024;

export interface TranscriptReading {
  adapter: AgentAdapter;
  transcript: Transcript;
  progress: ReadProgress;
  maker: EventMaker;
  draft: SessionDraft;
  /** Stores what the draft has gathered so far. */
  commit: () => Promise<void>;
  onProgress?: () => void;
}

/** Adds a transcript's new events to a draft, and returns how many there were. */
export async function readTranscript(reading: TranscriptReading): Promise<number> {
  const { adapter, transcript, progress, maker, draft } = reading;
  if (adapter.hooksKnowMore && draft.hasHookEvents) return 0;
  let added = 0;
  let committedAt = progress.bytes;
  for (const observations of adapter.readTranscript(transcript, progress)) {
    const events = await maker.make(observations.filter(({ id }) => !draft.has(id)));
    added += draft.add(events);
    reading.onProgress?.();
    await letGitWork();
    if (progress.bytes - committedAt < BATCH_BYTES) continue;
    await reading.commit();
    committedAt = progress.bytes;
  }
  return added;
}
