import { summarizeEvents } from '../analysis/summary/summarize.js';
import { abbreviated } from '../base/text.js';
import { Concealment } from '../insight/report/concealment.js';
import type { Page } from '../insight/report/data.js';
import { SessionList } from '../insight/report/session-list.js';
import type { Clone } from '../reading/clone.js';
import { review, type Review, type ReviewOptions } from './review.js';

export interface ReviewReport extends Page {
  kind: 'review';
  /** What is reviewed, and what it is to be merged into. A commit's id where no branch is known. */
  branch: string;
  baseBranch: string;
  review: Review;
}

/** A review with its sessions' timelines. Private ones are left out, unless they are asked for. */
export async function reviewReport(clone: Clone, options: ReviewOptions): Promise<ReviewReport> {
  const includePrivate = options.includePrivate ?? false;
  const { review: result, sessions, range } = await review(clone, { ...options, includePrivate });
  const { project } = clone;
  const concealment = includePrivate ? Concealment.NONE : await Concealment.of([clone]);
  const cited = result.findings.flatMap(({ event }) => event ?? []);
  const list = new SessionList({ concealment, cited });
  for (const { record, events } of sessions) {
    // Of the turns that served this change, as the review's story is.
    const summary = summarizeEvents(record, events);
    list.add({ ...record, project }, { usd: null }, { summary, events });
  }
  list.leftOut.private = result.sessions.length - sessions.length;
  return {
    kind: 'review',
    projects: [project],
    createdAt: new Date().toISOString(),
    branch: range.headBranch ?? range.ownBranches[0] ?? abbreviated(result.head),
    baseBranch: range.baseBranch ?? abbreviated(range.base),
    review: concealment.data(result),
    sessions: list.sessions,
    leftOut: list.leftOut,
  };
}
