import { PRIVATE_SETTING, privateSessions, syncedRemotes } from '../config/remotes.js';
import type { Repository } from '../git/repository.js';
import { git } from '../git/run.js';
import { sessionSlug } from '../model/session-key.js';
import type { SessionRecord } from '../store/index/record.js';
import { OwnSessions } from './own-sessions.js';

export interface PrivateResult {
  id: string;
  private: boolean;
  /** The remotes that already have some of it. Only a purge takes it back. */
  pushedTo: string[];
}

export async function setPrivate(
  repository: Repository,
  record: SessionRecord,
  isPrivate: boolean,
): Promise<PrivateResult> {
  const config = await repository.config();
  const slug = sessionSlug(record);
  // One value at a time, so that no other session is ever briefly unprotected.
  if (privateSessions(config).has(slug) !== isPrivate) {
    const action = isPrivate ? ['--add'] : ['--fixed-value', '--unset-all'];
    await git(repository.directory, ['config', '--local', ...action, PRIVATE_SETTING, slug]);
  }

  const own = await OwnSessions.open(repository, config);
  const pushedTo: string[] = [];
  for (const { name } of syncedRemotes(config)) {
    const tipsThere = await own.remoteTips(name);
    if ((await tipsThere(record)).length > 0) pushedTo.push(name);
  }
  return { id: record.id, private: isPrivate, pushedTo };
}
