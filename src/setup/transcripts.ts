import { statSync } from 'node:fs';
import type { AgentAdapter } from '../agents/adapter.js';
import { normalizePath, resolveLinks } from '../capture/checkouts.js';
import { findPastSessions } from '../capture/past-sessions.js';
import { listSpool } from '../capture/spool.js';
import { Workspace } from '../capture/workspace.js';
import { listRefs } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { refOfSlug, sessionRef, SESSIONS_PREFIX } from '../store/layout.js';

/** A session of this repository that an agent has a transcript of. */
export interface KnownSession {
  adapter: AgentAdapter;
  /** Stored, or on its way there. */
  isRecorded: boolean;
  beganInSubdirectory: boolean;
  modified: number;
}

export async function sessionsInTranscripts(repository: Repository): Promise<KnownSession[]> {
  // The spool comes first: a flush that runs meanwhile moves sessions from there to the refs.
  const spooled = new Set(listSpool(repository.commonDir).map(({ slug }) => refOfSlug(slug)));
  const stored = await listRefs(repository, SESSIONS_PREFIX);
  const { sessions } = findPastSessions(await Workspace.open(repository), {});

  return sessions.map(({ adapter, id, transcripts, workTree = '' }) => {
    const ref = sessionRef({ agent: adapter.name, id });
    const start = resolveLinks(normalizePath(transcripts[0]?.cwd ?? workTree));
    const times = transcripts.map(({ path }) => statSync(path, { throwIfNoEntry: false })?.mtimeMs);
    return {
      adapter,
      isRecorded: stored.has(ref) || spooled.has(ref),
      beganInSubdirectory: start !== normalizePath(workTree),
      modified: Math.max(...times.map((time) => time ?? 0)),
    };
  });
}
