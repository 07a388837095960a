import { authorOf, loadConfig } from '../../config/config.js';
import type { Clone } from '../../reading/clone.js';

/** Enough for the session that has ended, and for those whose end went unnoticed. */
const NEWEST_SESSIONS = 3;
const MOST_MOMENTS = 20;

/** Words the corrections of the user's own newest sessions, if they have asked for that. */
export async function distillAtEnd(clone: Clone): Promise<void> {
  const { repository } = clone;
  const git = await repository.config();
  const author = authorOf(git);
  if (!(await loadConfig(repository.workTree, git)).lessons.distill) return;
  const { distill } = await import('./distill.js');
  await distill(clone, { author, recent: NEWEST_SESSIONS, max: MOST_MOMENTS, momentsOnly: true });
}
