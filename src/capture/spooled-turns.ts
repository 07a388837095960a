import type { SpoolEntry } from './spool.js';

/** A session that has been silent this long was killed, or is waiting for a person. */
const SILENT_MS = 5 * 60_000;
/** An agent may be left open for long before its first prompt. */
const UNUSED_SESSION_MS = 24 * 60 * 60_000;

export interface Selection {
  entries: SpoolEntry[];
  /** The prompt of a turn that is still going on, whether or not it is among `entries`. */
  openPrompt: SpoolEntry | undefined;
}

/**
 * Which of one session's spool entries to record now. A flush in the background leaves a turn
 * that is still going on, so that each turn becomes one commit.
 */
export function selectEntries(all: SpoolEntry[], finishedOnly: boolean, now: number): Selection {
  const lastStop = all.findLastIndex(({ phase }) => phase === 'stop');
  const lastPrompt = all.findLastIndex(({ phase }) => phase === 'prompt');
  const openPrompt = lastPrompt > lastStop ? all[lastPrompt] : undefined;
  const silence = now - (all.at(-1)?.time ?? now);

  let entries = all;
  if (finishedOnly && silence < SILENT_MS) {
    if (openPrompt) entries = all.slice(0, lastPrompt);
    else if (lastStop < 0) entries = [];
  }
  // A start belongs with the turn that follows it.
  const lastActive = entries.findLastIndex(({ phase }) => phase !== 'start');
  if (silence < UNUSED_SESSION_MS) entries = entries.slice(0, lastActive + 1);
  return { entries, openPrompt };
}
