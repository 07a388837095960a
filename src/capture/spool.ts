/**
 * The spool holds hook payloads from the moment a hook exits until they are in a ref. A file is
 * one line of header and then the payload; its name says when, which phase and whose.
 */
import { join } from 'node:path';
import type { HookPhase } from '../agents/hook-protocol.js';
import { listIfPresent, writePrivateFile } from '../base/private-files.js';
import type { EventOf } from '../events/schema.js';
import { sessionSlug } from '../events/session-key.js';
import type { RulesNote } from './rules/note.js';

/** In the cache: what each context of an agent has been told. */
export const TOLD_FOLDER = 'told';
export const NUDGED_FOLDER = 'nudged';

/** What a hook told the agent. */
export type Reminder = Pick<EventOf<'memory'>, 'trigger' | 'items' | 'subagent'> & {
  /** The standing rules, where they came along with a prompt's learnings. */
  standing?: string[];
};

export interface SpoolHeader {
  agent: string;
  id: string;
  event: string;
  /** The checkout that the agent works in. */
  workTree: string;
  cwd?: string;
  transcriptPath?: string;
  /** How much of the transcript came before this prompt. */
  transcriptSize?: number;
  branch?: string;
  sha?: string;
  reminder?: Reminder;
  /** The privacy rules at that moment. Null when they could not be read. */
  rules?: RulesNote | null;
  /** The transcript may hold turns that this session's hooks never saw. */
  followsUnseen?: boolean;
  /** Why the payload cannot be recorded. */
  problem?: string;
}

export interface SpoolEntry {
  path: string;
  /** Unique, and sorts by time. */
  stamp: string;
  time: number;
  /** A `HookPhase`, or `bad`. */
  phase: string;
  slug: string;
}

const ENTRY_NAME = /^((\d{13})-\w+)\.(\w+)\.(.*)\.json$/;

export function spoolDirectory(commonDir: string): string {
  return join(commonDir, 'backstory', 'spool');
}

export function writeToSpool(
  commonDir: string,
  phase: HookPhase | 'bad',
  header: SpoolHeader,
  payload: Buffer,
): void {
  const time = String(Date.now()).padStart(13, '0');
  const unique = process.pid.toString(36) + Math.random().toString(36).slice(2, 8);
  const stamp = `${time}-${unique}`;
  const name = `${stamp}.${phase}.${phase === 'bad' ? '' : sessionSlug(header)}.json`;
  const content = Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), payload]);
  writePrivateFile(join(spoolDirectory(commonDir), name), content);
}

/** Oldest first. */
export function listSpool(commonDir: string): SpoolEntry[] {
  const directory = spoolDirectory(commonDir);
  return listIfPresent(directory).flatMap((name) => {
    const [, stamp, time, phase = '', slug = ''] = ENTRY_NAME.exec(name) ?? [];
    if (!stamp) return [];
    return { path: join(directory, name), stamp, time: Number(time), phase, slug };
  });
}

/** A session that has only started has nothing to record yet. */
export function hasPendingEvents(commonDir: string): boolean {
  return listSpool(commonDir).some((entry) => entry.phase !== 'start');
}
