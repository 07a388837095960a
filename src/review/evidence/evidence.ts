import type { FileCategory } from '../../analysis/summary/schema.js';
import { type SessionEvent } from '../../events/schema.js';
import { type ChangedFile } from '../../git/diff.js';
import type { SessionRecord } from '../../store/index/record.js';
import type { Learning } from '../../store/memory/learning.js';
import type { LineLinks } from '../links/match.js';
import type { PinChanges, RuleChange } from './rule-changes.js';

export interface ReviewedFile extends ChangedFile {
  category: FileCategory;
  links: LineLinks;
  isGenerated?: boolean;
}

export type BranchEvent = SessionEvent & { session: string };

export interface BranchSession {
  record: SessionRecord;
  /** How many of the added lines it wrote. */
  lines: number;
  /** Those of the turns that served this change. */
  events: BranchEvent[];
  /** It did other work first, so its intent may not be this change's. */
  beganEarlier?: boolean;
}

/** All that the rules judge. */
export interface Evidence {
  files: ReviewedFile[];
  sessions: BranchSession[];
  /** The sessions' events as one history, each once. */
  timeline: BranchEvent[];
  /** Sessions that changed the same files and are not behind this diff. */
  others: SessionRecord[];
  /** The project's, in force. */
  learnings: readonly Learning[];
  /** What was done to the team's rules since the work began. */
  ruleChanges?: readonly RuleChange[];
  pinChanges?: PinChanges;
  /** When the head was committed. */
  time: number;
  /** Why sessions that may matter could not be read. */
  problems: string[];
  /** A place that may hold more of them could not be. */
  isUnreached?: boolean;
}

/** With the former names of those that were renamed. */
export function pathsOnBothSides(files: readonly ReviewedFile[]): Set<string> {
  return new Set(files.flatMap(({ path, oldPath }) => [path, oldPath]));
}
