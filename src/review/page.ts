import type { Page } from '../insight/report/data.js';
import { SessionList } from '../insight/report/session-list.js';
import type { Clone } from '../reading/clone.js';
import { review, type Review, type ReviewOptions } from './review.js';

/** A review with its sessions' timelines. Private ones are left out, unless they are asked for. */
export async function reviewReport(clone: Clone, options: ReviewOptions): Promise<ReviewReport> {
  const includePrivate = options.includePrivate ?? false;
  const { review: result, sessions } = await review(clone, { ...options, includePrivate });
  const { project } = clone;
  const list = new SessionList();
  for (const { record, events } of sessions)
    list.add({ ...record, project }, { usd: null }, events);
  list.leftOut.private = result.sessions.length - sessions.length;
  return {
    kind: 'review',
    projects: [project],
    createdAt: new Date().toISOString(),
    review: result,
    sessions: list.sessions,
    leftOut: list.leftOut,
  };
}

export interface ReviewReport extends Page {
  kind: 'review';
  review: Review;
}
