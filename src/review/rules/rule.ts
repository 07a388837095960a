import { oneLine } from '../../base/text.js';
import type { ReviewLevel } from '../../config/review-levels.js';
import type { BranchEvent, Evidence, ReviewedFile } from '../evidence.js';

export interface Remark {
  message: string;
  file?: ReviewedFile;
  /** From 1. By default, the first line that the diff adds to the file. */
  line?: number;
  /** The event behind it. */
  event?: BranchEvent;
  /** The words or the command that show it. */
  quote?: string;
  learning?: string;
  /** At most a warning, as for a guard that only warns. */
  isMild?: boolean;
}

export interface Rule {
  id: string;
  description: string;
  /** Unless `.backstory.yml` on the base says otherwise. */
  level: ReviewLevel;
  check(evidence: Evidence): Remark[];
}

const QUOTE_LENGTH = 200;

export function quoted(text: string): string {
  return oneLine(text.slice(0, 4 * QUOTE_LENGTH), QUOTE_LENGTH);
}
