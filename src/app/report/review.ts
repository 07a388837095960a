import type { Backstory } from '../backstory.js';
import { privateSessionIds } from '../own-sessions.js';
import { review, type ReviewOptions } from '../review.js';
import type { ReviewReport } from './data.js';
import { SessionList } from './session-list.js';

/** A review with its sessions' timelines, apart from those of private ones. */
export async function reviewReport(
  backstory: Backstory,
  options: ReviewOptions,
): Promise<ReviewReport> {
  await backstory.catchUp();
  const { review: result, sessions } = await review(backstory, options);
  const { project } = backstory;
  const earliest = Math.min(Date.now(), ...sessions.map(({ record }) => Date.parse(record.date)));
  const hidden = await privateSessionIds([backstory], new Date(earliest));
  const list = new SessionList();
  for (const { record, events } of sessions) {
    if (hidden.has(record.id)) list.leftOut.private++;
    else list.add({ ...record, project }, null, events);
  }
  return {
    kind: 'review',
    projects: [project],
    createdAt: new Date().toISOString(),
    review: result,
    sessions: list.sessions,
    leftOut: list.leftOut,
  };
}
