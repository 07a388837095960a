import type { JsonObject } from '../base/json.js';
import type { Observation } from '../events/observation.js';
import type { AgentSetup } from './hook-setup.js';

/** How far one transcript file has been read. Only a cache: `check` says if it still holds. */
export interface FileCursor {
  restart: number;
  end: number;
  check: string;
}

/** Updated in place while a transcript is read. */
export interface ReadProgress {
  cursors: Record<string, FileCursor>;
  bytes: number;
  /** Lines that are not JSON objects. */
  torn: number;
  /** Lines that are too large, even with their long strings clipped. */
  oversized: number;
  /** Lines of a log that are no event. An adapter tells of what it does not know with `gaps.ts`. */
  unknown: number;
}

export interface Transcript {
  id: string;
  path: string;
  /** Sub-agents' files that cannot be found from `path` alone. */
  companions?: readonly string[];
  /** Where the agent started. */
  cwd?: string;
  /** When the session last changed, where its file holds others too. */
  modified?: number;
  /** Read the main file only up to this size. */
  upTo?: number;
  /** It is read together with the payloads of the session's hooks. */
  isBesideHooks?: boolean;
}

/** Read as a transcript of its session, it adds the sub-agent's events. */
export interface SubagentTranscript extends Transcript {
  /** The session or sub-agent that started it. */
  parent: string;
}

/** What the hook knew that the payload does not say. */
export interface PayloadStamp {
  /** Unique to this call of the hook. */
  id: string;
  at: string;
  event: string;
  /** The session's transcript was read before this payload. */
  hasTranscript: boolean;
  /** The hook's answer was that the tool may not run. */
  wasDenied?: boolean;
}

/** One of a session's files. Written a record a line under `name`, it can be imported again. */
export interface Original {
  name: string;
  records: Iterable<JsonObject>;
}

/** The arguments of the agent's program, for a session at a terminal. */
export interface Launch {
  /** Absent when no argument gives it a first prompt. */
  start?(prompt: string): string[];
  resume(id: string): string[];
}

export interface AgentAdapter {
  readonly name: string;
  readonly setup: AgentSetup;
  /** Its transcript is too poor to add to a session that its hooks have recorded. */
  readonly hooksKnowMore?: boolean;
  /** It may still hold back lines of its transcript when a hook fires. */
  readonly writesLate?: boolean;
  /** Its transcript is no growing file, so `upTo` means nothing there. */
  readonly isReadWhole?: boolean;
  /** Only its transcript has the commands, each with its duration. */
  readonly hooksMissCommands?: boolean;
  /** Its transcript does not name the branch. */
  readonly omitsBranch?: boolean;
  /** Where this user's agent keeps its data. */
  home(): string;
  /** Where else this user has sessions of it, which its program cannot be asked to resume. */
  otherHomes?(): string[];
  /** The folders below a user's home that hold its sessions, and not its own login. */
  readonly sessionFolders: readonly string[];
  readonly launch: Launch;
  /**
   * The sessions in a user's home, an agent's home, a folder of transcripts or one file. Every
   * adapter is shown the same source, so each takes only what is in its own format. `onDamaged`
   * hears of a file of its own that cannot be opened.
   */
  findTranscripts(
    source: string,
    onDamaged?: (path: string, problem: string) => void,
  ): Transcript[];
  /** For a file that is one sub-agent's, where that does not lie beside its session's. */
  subagentIn?(path: string): SubagentTranscript | undefined;
  readTranscript(transcript: Transcript, progress: ReadProgress): Iterable<Observation[]>;
  originals(transcript: Transcript): Original[];
  readPayload(payload: JsonObject, stamp: PayloadStamp): Observation[];
}

/** From its start, whatever has been read before. */
export function* observationsOf(adapter: AgentAdapter, transcript: Transcript) {
  for (const batch of adapter.readTranscript(transcript, freshProgress())) yield* batch;
}

export function freshProgress(cursors: ReadProgress['cursors'] = {}): ReadProgress {
  return { cursors: { ...cursors }, bytes: 0, torn: 0, oversized: 0, unknown: 0 };
}
