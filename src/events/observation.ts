import type { EventOf } from './schema.js';

export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  lines: readonly string[];
}

/** What an edit did: hunks where the agent reports them, or else each text that it replaced. */
export type Change =
  | { hunks: readonly Hunk[] }
  | { replacements: readonly { before: string; after: string }[] }
  | { created: string };

export type Origin = Pick<EventOf<'reply'>, 'id' | 'at' | 'subagent' | 'hook'>;

/** `file` is as the agent wrote it; a relative one starts at `cwd`. */
type ToolCall = Origin & { tool: string; cwd?: string };

export type CommandObservation = Origin & {
  kind: 'command';
  tool?: string;
  cwd?: string;
  command: string;
  shell?: string;
  exit: number | null;
  /** The agent reported a failure, with or without an exit status. */
  errored?: boolean;
  output: string;
  ms?: number;
};

export type EditObservation = ToolCall & {
  kind: 'edit';
  file: string;
  op: EventOf<'edit'>['op'];
  change?: Change;
};

/**
 * What an adapter saw, in agent-neutral terms but still whole, unredacted and with this machine's
 * paths. It is never written anywhere; capture turns it into events.
 */
export type Observation = Sighting & {
  /** The id that an earlier release stored it under, where that differs. */
  formerId?: string;
};

type Sighting =
  | EventOf<'prompt' | 'plan' | 'reply' | 'interrupt' | 'head' | 'compaction' | 'memory'>
  /** `request` tells it from another reply that was given the same id. */
  | (EventOf<'usage'> & { request?: string })
  | CommandObservation
  | EditObservation
  | (ToolCall & { kind: 'read'; file: string })
  | (ToolCall & { kind: 'tool'; file?: string; detail?: string; error?: string })
  | (ToolCall & { kind: 'refusal'; file?: string; detail?: string; by: 'person' | 'policy' });

/** The text of a prompt that is only an image. */
export const IMAGE_ONLY = '[Image]';
