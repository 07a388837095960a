import { BackstoryError } from '../base/errors.js';
import { timeoutMs } from '../config/remotes.js';
import { idInSlug } from '../events/session-key.js';
import { checkBundlePath, unpackBundle, writeBundle } from '../git/bundle.js';
import { retryOnRace, updateRefs, type RefUpdate } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { Transport, Unreachable } from '../git/transport.js';
import { Holdings } from '../store/holdings.js';
import { reconcile } from '../store/index/reconcile.js';
import { NAMESPACE, refOfSlug } from '../store/layout.js';
import { mergeSession } from '../store/merge-session.js';
import { noteRecordedHere } from '../store/ownership.js';
import { localRefsIn, refSetIn } from '../store/ref-set.js';
import { unlessUnreadable } from '../store/stored-json.js';
import { fetchChecked } from './fetch-checked.js';
import { SharingPolicy } from './sharing-policy.js';

export interface BundleResult {
  path: string;
  dryRun: boolean;
  sessions: number;
  /** Private sessions, which were left out. */
  withheld: number;
}

export interface BundleImport {
  imported: number;
  updated: number;
  unchanged: number;
  failed: { id: string; problem: string }[];
}

export interface BundleImportOptions {
  dryRun?: boolean;
  /** Only this agent's sessions. */
  agent?: string;
  /** Is told what became of each session, by slug. */
  outcomes?: Map<string, 'imported' | 'updated' | 'unchanged'>;
}

/** Writes this clone's own sessions, apart from the private ones, to a git bundle. */
export async function bundleSessions(repository: Repository, path: string, dryRun = false) {
  checkBundlePath(path);
  const store = await reconcile(repository);
  const { held } = store;
  const policy = new SharingPolicy(repository, await repository.config(), store);
  const refs = new Map<string, string>();
  let withheld = 0;
  for (const slug of (await held.allTips()).keys()) {
    const [record, own] = await Promise.all([policy.recordOf(slug), held.ownTips(slug)]);
    if (!record || own.length === 0) continue;
    const tip = await unlessUnreadable(
      mergeSession(repository, slug, own, await held.tombstones.of(slug)),
    );
    if (await policy.isPrivate(record)) withheld++;
    else if (tip) refs.set(refOfSlug(slug), tip);
  }
  if (refs.size === 0) throw new BackstoryError('There are no sessions to put in a bundle.');
  if (!dryRun) await writeBundle(repository, path, refs);
  return { path, dryRun, sessions: refs.size, withheld } satisfies BundleResult;
}

/** Merges a bundle's sessions into this clone's own. Its tombstones, if any, delete nothing here. */
export async function importBundle(
  repository: Repository,
  path: string,
  options: BundleImportOptions,
) {
  const { dryRun, agent, outcomes } = options;
  const all = [...(await unpack(repository, path))];
  const incoming = all.filter(([slug]) => agent === undefined || slug.startsWith(`${agent}.`));
  return retryOnRace(async () => {
    const { held } = await reconcile(repository);
    const result: BundleImport = { imported: 0, updated: 0, unchanged: 0, failed: [] };
    const updates = new Map<string, RefUpdate>();
    for (const [slug, tips] of incoming) {
      const own = await held.ownTips(slug);
      const merging = mergeSession(
        repository,
        slug,
        [...own, ...tips],
        await held.tombstones.of(slug),
      );
      const outcome = await unlessUnreadable(
        merging.then((to) => ({ to })),
        ({ message }) => result.failed.push({ id: idInSlug(slug), problem: message }),
      );
      if (!outcome) continue;
      const { to } = outcome;
      const isNews = to !== undefined && !own.includes(to);
      const change = own.length > 0 ? 'updated' : 'imported';
      result[isNews ? change : 'unchanged']++;
      if (isNews || !outcomes?.has(slug)) outcomes?.set(slug, isNews ? change : 'unchanged');
      if (isNews)
        updates.set(slug, { ref: refOfSlug(slug), from: held.refs.own.sessions.get(slug), to });
    }
    if (dryRun) return result;
    noteRecordedHere(repository, [...updates.keys()]);
    await updateRefs(repository, [...updates.values()]);
    return result;
  });
}

/** The tips of a bundle's sessions, by slug, once its objects are here. */
async function unpack(repository: Repository, path: string): Promise<Map<string, string[]>> {
  const git = await repository.config();
  const patience = { interactive: false, timeoutMs: timeoutMs(git) };
  const transport = new Transport(repository, { url: path }, patience);
  try {
    const refs = await transport.list(`${NAMESPACE}/*`);
    const set = refSetIn(refs, NAMESPACE);
    const tips = [...set.sessions.values(), ...set.archives.values()];
    const isSound =
      (await unpackBundle(repository, path)) &&
      (await fetchChecked({ repository, git, transport }, tips)).size === 0;
    if (!isSound) throw new Unreachable('its objects are invalid or cut short');
    const contents = await Holdings.open(repository.objects, localRefsIn(refs));
    return await contents.allTips();
  } catch (error) {
    if (!(error instanceof Unreachable)) throw error;
    throw new BackstoryError(
      `${path} cannot be read: ${error.message}.`,
      'Write or copy the bundle again.',
    );
  }
}
