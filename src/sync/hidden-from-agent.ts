import type { AgentShell } from '../agents/shell.js';
import { privateSessions } from '../config/remotes.js';
import { sessionSlug } from '../events/session-key.js';
import type { Repository } from '../git/repository.js';
import type { Hides } from '../store/catalog.js';

/** Tells private sessions, with their forks and continuations. Undefined when there are none. */
export async function privacyTest(repository: Repository): Promise<Hides | undefined> {
  const git = await repository.config();
  const marked = privateSessions(git);
  if (marked.size === 0) return undefined;
  const { OwnSessions } = await import('./own-sessions.js');
  const { policy } = await OwnSessions.open(repository, git);
  return async (key) => {
    const record = await policy.recordOf(sessionSlug(key));
    return record ? policy.isPrivate(record) : marked.has(sessionSlug(key));
  };
}

/**
 * An agent repeats what it reads, in a session that may be shared. So private sessions are hidden
 * from it, unless its own is private too. Undefined when nothing is hidden.
 */
export async function hiddenFromAgent(repository: Repository, { session }: AgentShell) {
  const isPrivate = await privacyTest(repository);
  return session && (await isPrivate?.(session)) ? undefined : isPrivate;
}
