import { BackstoryError } from '../base/errors.js';
import { distinct } from '../base/groups.js';
import {
  formerRemotes,
  gitRemoteNames,
  remoteNamed,
  syncedRemotes,
  type Remote,
} from '../config/remotes.js';
import { sessionSlug } from '../events/session-key.js';
import { RefRace, updateRefs } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { Unreachable } from '../git/transport.js';
import { monthOf } from '../store/archive.js';
import { archiveName, NAMESPACE, sessionName } from '../store/layout.js';
import type { MissingSession } from '../store/local-sessions.js';
import { isCopyOf } from '../store/ref-set.js';
import { readableTips } from '../store/shadow-branch.js';
import { Connection } from './connection.js';
import { fetchChecked } from './fetch-checked.js';

/** More would slow the user's own git. Their objects are there to read, until git collects them. */
const KEPT_AT_MOST = 300;

/** Fetches sessions that a remote's index describes. Returns why that failed, for each remote. */
export async function fetchMissing(
  repository: Repository,
  missing: readonly MissingSession[],
  { keeps = true, remotes: given = [] }: { keeps?: boolean; remotes?: readonly Remote[] } = {},
) {
  if (missing.length === 0) return [];
  const git = await repository.config();
  const synced = syncedRemotes(git);
  const current = [
    ...given,
    ...synced,
    ...gitRemoteNames(git).map((name) => remoteNamed(git, name)),
  ].filter(({ endpoint }) => endpoint);
  const former = formerRemotes(git).map(({ name, url }) => ({
    ...remoteNamed(git, name),
    endpoint: { url },
  }));
  const remotes = [...current, ...former];
  const isFormer = ({ namespace }: MissingSession) =>
    former.some(({ name }) => isCopyOf(namespace, name));
  // An old host may be gone, and is asked only for what no other lists.
  const elsewhere = new Set(missing.filter((each) => !isFormer(each)).map(({ record }) => record));
  const wanted = missing.filter((each) => !isFormer(each) || !elsewhere.has(each.record));
  const problems: string[] = [];
  for (const namespace of distinct(wanted.map((session) => session.namespace))) {
    // An index that was fetched by hand into our own namespace does not say where it came from.
    const remote =
      namespace === NAMESPACE ? synced[0] : remotes.find(({ name }) => isCopyOf(namespace, name));
    if (!remote?.endpoint) continue;
    const sessions = wanted.filter((session) => session.namespace === namespace);
    const connection = new Connection(repository, git, remote);
    try {
      await fetchFrom(connection, sessions);
      if (keeps && sessions.length <= KEPT_AT_MOST) await keepCopies(connection, sessions);
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      const place = sessions.some(isFormer) ? connection.url : remote.name;
      problems.push(`Could not reach ${place}: ${error.message}`);
    }
  }
  return problems;
}

async function fetchFrom(connection: Connection, sessions: readonly MissingSession[]) {
  const failures = await fetchChecked(connection, distinct(sessions.flatMap(({ tips }) => tips)));
  const failedAs = (reason: string) =>
    sessions.filter(({ tips }) => tips.some((tip) => failures.get(tip) === reason));
  const [invalid] = failedAs('invalid');
  if (invalid) {
    const name = `${connection.remote.name}'s ${sessionName(sessionSlug(invalid.record))}`;
    throw new BackstoryError(`${name} does not hold valid Backstory data.`);
  }
  const unserved = failedAs('unserved');
  if (unserved.length === 0) return;

  // An old server gives out only what its refs point at.
  const { namespace, refs } = await connection.list();
  const names = unserved.flatMap(({ record }) => [
    sessionName(sessionSlug(record)),
    archiveName(monthOf(record)),
  ]);
  await fetchChecked(connection, distinct(names.map((name) => refs.get(`${namespace}/${name}`))));
}

async function keepCopies({ repository, copies }: Connection, sessions: readonly MissingSession[]) {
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
