import { oneLine } from '../../base/text.js';
import type { Change } from './changes.js';
import type { Request } from './requests.js';

/** What a session's intent and type are read from. */
export interface Clues {
  requests: Request[];
  plan?: { at: string; text: string };
  bareCommand?: string;
  /** Of the commits, oldest first. */
  subjects: string[];
  branch: string | null;
  changes: Change[];
}

const PLAN_LABEL =
  /^(?:(?:implementation |revised |the )?plan|title)\s*(?:[:–—-]\s*|$)|\s+(?:[–—-] )?(?:implementation )?plan$/i;
const SECTION_NAME = /^(?:context|overview|summary|goals?|problem|background|objective|steps):?$/i;

/** The plan's heading, or its first sentence where the headings are only "Plan" or "Context". */
export function planTitle(plan: string): string | undefined {
  return plan
    .split('\n')
    .map((line) =>
      oneLine(line)
        .replace(/^(?:#+|[-*]|\d+\.) |\*\*/g, '')
        .replace(PLAN_LABEL, ''),
    )
    .find((line) => /\p{L}{2}/u.test(line) && !SECTION_NAME.test(line));
}

/** Only a heading that the plan opens with: a sentence or a later section does not name the whole. */
export function planHeading(plan: string): string | undefined {
  const [opening = ''] = plan.trimStart().split('\n', 1);
  return /^#+ /.test(opening) ? planTitle(opening) : undefined;
}

const BOOKKEEPING_COMMIT = /^(?:wip\b|merge |fixup!|squash!|init(?:ial)?(?: commit)?$)/i;

/** The commit subjects that describe work, each once, however often it was amended. */
export function tellingSubjects(subjects: readonly string[]): string[] {
  return [...new Set(subjects)].filter((subject) => !BOOKKEEPING_COMMIT.test(subject));
}

/** `ana/fix-login-crash` becomes "fix login crash". A name of one word says too little. */
export function branchInWords(branch: string | null): string | undefined {
  const name = branch?.slice(branch.lastIndexOf('/') + 1) ?? '';
  const words = name.split(/[-_]+/);
  return words.filter((word) => /^\p{L}{2,}$/u.test(word)).length >= 2
    ? words.join(' ')
    : undefined;
}
