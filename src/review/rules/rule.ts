import { oneLine } from '../../base/text.js';
import type { ReviewLevel } from '../../config/review-levels.js';
import type { BranchEvent, Evidence, ReviewedFile } from '../evidence/evidence.js';

export interface Remark {
  message: string;
  file?: ReviewedFile;
  /** From 1. By default, a line of the file that the event's session wrote. */
  line?: number;
  /** The event behind it. */
  event?: BranchEvent;
  /** The words or the command that show it. */
  quote?: string;
  learning?: string;
  /** The gravest level that it may have, as for a guard that only warns. */
  atMost?: 'warning' | 'note';
  /** As a note, it is for programs alone. */
  isQuiet?: boolean;
}

export interface Rule {
  id: string;
  description: string;
  /** Unless `.backstory.yml` on the base says otherwise. */
  level: ReviewLevel;
  /** A diff shows this as well, so as notes its findings are for programs alone. */
  isQuiet?: boolean;
  check(evidence: Evidence): Remark[];
}

const QUOTE_LENGTH = 200;

export function quoted(text: string): string {
  return oneLine(text.slice(0, 4 * QUOTE_LENGTH), QUOTE_LENGTH);
}
