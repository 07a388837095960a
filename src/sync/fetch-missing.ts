import { gitRemoteNames, remoteNamed, syncedRemotes } from '../config/remotes.js';
import { RefRace, updateRefs } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { Unreachable } from '../git/transport.js';
import { distinct } from '../model/groups.js';
import { sessionSlug } from '../model/session-key.js';
import { monthOf } from '../store/archive.js';
import { archiveName, NAMESPACE, sessionName } from '../store/layout.js';
import type { MissingSession } from '../store/local-sessions.js';
import { isCopyOf } from '../store/ref-set.js';
import { readableTips } from '../store/shadow-branch.js';
import { Connection } from './connection.js';

/** More would slow the user's own git. Their objects are there to read, until git collects them. */
const KEPT_AT_MOST = 300;

/** Fetches sessions that a remote's index describes. Returns why that failed, for each remote. */
export async function fetchMissing(repository: Repository, missing: readonly MissingSession[]) {
  const git = await repository.config();
  const synced = syncedRemotes(git);
  const remotes = [...synced, ...gitRemoteNames(git).map((name) => remoteNamed(git, name))];
  const problems: string[] = [];
  for (const namespace of distinct(missing.map((session) => session.namespace))) {
    // An index that was fetched by hand into our own namespace does not say where it came from.
    const remote =
      namespace === NAMESPACE ? synced[0] : remotes.find(({ name }) => isCopyOf(namespace, name));
    if (!remote?.endpoint) continue;
    const sessions = missing.filter((session) => session.namespace === namespace);
    await fetchFrom(new Connection(repository, git, remote), sessions).catch((error: unknown) => {
      if (!(error instanceof Unreachable)) throw error;
      problems.push(`Could not reach ${remote.name}: ${error.message}`);
    });
  }
  return problems;
}

async function fetchFrom(connection: Connection, sessions: readonly MissingSession[]) {
  const { repository, transport, copies } = connection;
  const failed = new Set(await transport.fetch(distinct(sessions.flatMap(({ tips }) => tips))));
  const unserved = sessions.filter(({ tips }) => tips.some((tip) => failed.has(tip)));
  if (unserved.length > 0) {
    // An old server gives out only what its refs point at.
    const { namespace, refs } = await connection.list();
    const names = unserved.flatMap(({ record }) => [
      sessionName(sessionSlug(record)),
      archiveName(monthOf(record)),
    ]);
    await transport.fetch(distinct(names.map((name) => refs.get(`${namespace}/${name}`))));
  }
  if (sessions.length > KEPT_AT_MOST) return;

  const updates = sessions.map(async ({ record, tips }) => {
    const slug = sessionSlug(record);
    const ref = `${copies}/${sessionName(slug)}`;
    const [to] = await readableTips(repository.objects, slug, tips);
    // Moving a copy is left to a sync, which merges.
    return to && !(await repository.objects.resolve(ref)) ? [{ ref, from: undefined, to }] : [];
  });
  await updateRefs(repository, (await Promise.all(updates)).flat()).catch((error: unknown) => {
    if (!(error instanceof RefRace)) throw error;
  });
}
