/** When a session that is beginning will be published, in one sentence. It contacts no remote. */
import { oneLine } from '../base/text.js';
import { privateSessions, syncedRemotes } from '../config/remotes.js';
import { sessionSlug, type SessionKey } from '../events/session-key.js';
import { Repository, type GitConfig } from '../git/repository.js';
import { IndexTree } from '../store/index/tree.js';
import { INDEX_REF } from '../store/layout.js';
import { unlessUnreadable } from '../store/stored-json.js';
import { readSyncState } from './state.js';

export async function sharingOutlook(
  repository: Repository,
  git: GitConfig,
  session: SessionKey,
): Promise<string> {
  const remotes = syncedRemotes(git);
  const shared = remotes.flatMap(({ name, consent }) => (consent ? { name, consent } : []));
  if (privateSessions(git).has(sessionSlug(session))) return 'This session is private.';
  if (shared.length === 0) {
    if (remotes.some(({ lapsed }) => lapsed)) return 'Sharing is paused: see backstory status.';
    const hint = remotes.length > 0 ? ' until you run backstory join' : '';
    return `This session stays on this machine${hint}.`;
  }

  const index = await unlessUnreadable(
    IndexTree.open(repository.objects, await repository.objects.resolve(INDEX_REF)),
  );
  const start = (await index?.recordOfSlug(sessionSlug(session)))?.date ?? new Date().toISOString();
  const covering = shared.filter(({ consent }) => start >= consent.since);
  if (covering.length === 0)
    return 'This session began before you shared, and stays on this machine.';
  const names = covering.map(({ name }) => name).join(', ');
  const when = covering.every(({ consent }) => consent.pushedOnly)
    ? 'once you push its code'
    : 'when it ends, or you push';
  const hasFailed = covering.some(({ name }) => readSyncState(repository, name).pushProblem);
  const aside = hasFailed
    ? 'the last try failed: see backstory status'
    : 'to withhold it, type: backstory private';
  return `This session goes to ${oneLine(names)} ${when} (${aside}).`;
}
