import type { Backstory } from '../backstory.js';
import { review, type ReviewOptions } from '../review.js';
import type { ReviewReport } from './data.js';
import { SessionList } from './session-list.js';

/** A review with its sessions' timelines. Private ones are left out, unless they are asked for. */
export async function reviewReport(
  backstory: Backstory,
  options: ReviewOptions,
): Promise<ReviewReport> {
  await backstory.catchUp();
  const includePrivate = options.includePrivate ?? false;
  const { review: result, sessions } = await review(backstory, { ...options, includePrivate });
  const { project } = backstory;
  const list = new SessionList();
  for (const { record, events } of sessions) list.add({ ...record, project }, null, events);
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
