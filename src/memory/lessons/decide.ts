import { checksum } from '../../base/checksum.js';
import { syncedRemotes } from '../../config/remotes.js';
import { Learnings } from '../learnings.js';
import type { Decision } from './codes.js';

/** Carries out a person's `keep` or `drop`, and says what came of it. */
export async function decide(
  learnings: Learnings,
  { keeps, id, shown }: Decision,
): Promise<string> {
  const lesson = (await learnings.inTier('project')).find((each) => each.id === id);
  if (!lesson || checksum(lesson.text) !== shown || lesson.guard || lesson.hold) {
    return `${id} has changed since you saw it, so nothing was done. See: backstory learn review`;
  }
  if (lesson.status === (keeps ? 'active' : 'rejected'))
    return `${id} was ${keeps ? 'kept' : 'dropped'} already.`;
  if (!keeps) {
    await learnings.reject([id], 'project');
    return `Dropped ${id}. No agent is given it again.`;
  }
  await learnings.accept(id, {}, { scope: 'project', withoutEvidence: true });
  const isSharing = syncedRemotes(learnings.context.git).some(({ consent }) => consent);
  const reach = isSharing
    ? 'Your team gets it with your next push or sync.'
    : 'For your team to get it, run: backstory share';
  return `Kept ${id}. ${reach}`;
}
