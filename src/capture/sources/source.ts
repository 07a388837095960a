import type { ReadProgress } from '../../agents/adapter.js';
import type { Gap } from '../../events/gaps.js';
import type { SessionKey } from '../../events/session-key.js';
import type { SessionUpdate } from '../../store/session-update.js';
import type { PastSession, PastSessions } from '../past-sessions.js';
import { readTranscript } from '../read-transcript.js';
import { lastingRules } from '../rules/session-rules.js';
import { hasUnseenAhead } from '../rules/unseen-turns.js';
import type { Workspace } from '../workspace.js';

export interface Reading {
  update: SessionUpdate;
  progress: ReadProgress;
  /** Stores what the update has gathered so far. */
  commit: () => Promise<void>;
  onProgress: () => void;
  onGap: (id: string, gap: Gap) => void;
}

/** One session as one place holds it. */
export interface SessionSource {
  key: SessionKey;
  /** Where the place says who it was. */
  author?: string;
  /** Where the agent's own files are at hand. */
  files?: PastSession;
  /** Adds its new events to the update, and returns how many there were. */
  read(reading: Reading): Promise<number>;
}

/** Opened only when its turn comes, since that may be slow or fail. */
export interface Candidate {
  /** What an error calls it. */
  id: string;
  open(): Promise<SessionSource[] | SessionSource | undefined> | SessionSource | undefined;
  close?(): void;
}

export type Found = Omit<PastSessions, 'sessions'> & { candidates: Candidate[] };

export function transcriptCandidate(workspace: Workspace, session: PastSession): Candidate {
  return { id: session.id, open: () => transcriptSource(workspace, session) };
}

export function transcriptSource(workspace: Workspace, session: PastSession): SessionSource {
  const { adapter, id, transcripts } = session;
  const key = { agent: adapter.name, id };
  return {
    key,
    files: session,
    async read(reading) {
      // Hooks may have recorded it, and what they left out must not come back from the transcript.
      if (reading.update.tip && hasUnseenAhead(workspace.repository, key)) return 0;
      const noted = lastingRules(workspace.repository, key);
      const maker = await workspace.eventMaker(session.workTree, session.aliases, noted);
      let added = 0;
      for (const transcript of transcripts) {
        added += await readTranscript({ ...reading, adapter, transcript, maker });
      }
      return added;
    },
  };
}
