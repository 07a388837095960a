/** Records a session's edits and checks in the repository that holds them, under the same id. */
import { messageOf } from '../../base/errors.js';
import { knownRepositories } from '../../config/known-repositories.js';
import { privateSessions } from '../../config/remotes.js';
import { sessionsContinuedIn } from '../../events/handoff-frame.js';
import type { Observation } from '../../events/observation.js';
import { type SessionKey, sessionSlug } from '../../events/session-key.js';
import { locateCheckout } from '../../git/locate.js';
import { Repository } from '../../git/repository.js';
import { commitUpdates } from '../../store/commit-updates.js';
import { sharesEvents } from '../../store/forks.js';
import { indexRecords } from '../../store/index/update.js';
import { SessionBases } from '../../store/session-bases.js';
import { unlessUnreadable } from '../../store/stored-json.js';
import { StoredSession } from '../../store/stored-session.js';
import { noteVisited } from '../../store/visited.js';
import { withWriteLock } from '../../store/write-lock.js';
import { EventMaker } from '../event-maker.js';
import { Workspace } from '../workspace.js';
import type { Excursion } from './excursion.js';

/** Returns warnings, since an import there makes up for whatever goes wrong. */
export async function recordExcursions(
  origin: Repository,
  excursions: readonly Excursion[],
): Promise<string[]> {
  const warnings: string[] = [];
  for (const excursion of excursions) {
    for (const [commonDir, { workTree, seen }] of excursion.byRepository) {
      if (!isSetUp(commonDir) || !(await mayLeave(origin, excursion.key))) continue;
      await recordIn(workTree, origin, excursion, seen).catch((error: unknown) => {
        warnings.push(`Edits in ${workTree} were not recorded there: ${messageOf(error)}`);
      });
    }
  }
  return warnings;
}

async function recordIn(
  workTree: string,
  origin: Repository,
  excursion: Excursion,
  seen: Observation[],
) {
  const repository = await Repository.open(workTree);
  const workspace = await Workspace.open(repository);
  try {
    await withWriteLock(repository, async () => {
      const update = await workspace.update(excursion.key);
      // Running another project's tests is no work of that project's.
      if (!update.tip && !seen.some(({ kind }) => kind === 'edit')) return;
      noteVisited(origin, excursion.key, workTree);
      const maker = await visitorsMaker(workspace, excursion.maker);
      update.add(await maker.make(seen));
      const records = await commitUpdates(repository, [update]);
      if (records.length > 0) await unlessUnreadable(indexRecords(repository, records));
    });
  } finally {
    workspace.close();
    repository.close();
  }
}

export function isSetUp(commonDir: string): boolean {
  return knownRepositories().some((path) => locateCheckout(path)?.commonDir === commonDir);
}

/** Nothing of a private session leaves its repository, nor of one that may be a fork of one. */
export async function mayLeave(origin: Repository, key: SessionKey): Promise<boolean> {
  const marked = privateSessions(await origin.config());
  if (marked.has(sessionSlug(key))) return false;
  if (marked.size === 0) return true;
  const eventsOf = async (slug: string) => {
    const { tip } = await (await SessionBases.load(origin)).of(slug);
    return (
      (await (await StoredSession.open(origin.objects, slug, [tip], undefined))?.events()) ?? []
    );
  };
  const own = await eventsOf(sessionSlug(key));
  const continues = own.some(
    (event) => event.kind === 'prompt' && sessionsContinuedIn(event.text).length > 0,
  );
  for (const slug of continues ? [] : marked) {
    if (sharesEvents(own, await eventsOf(slug))) return false;
  }
  return !continues;
}

/** With this repository's privacy rules, and those of the one where the session started. */
export async function visitorsMaker(workspace: Workspace, origin: EventMaker | undefined) {
  const { options } = await workspace.eventMaker(workspace.repository.workTree, []);
  if (!origin) return new EventMaker(options);
  const { config, redact, unknownThrough } = origin.options;
  return new EventMaker({
    ...options,
    config:
      config.capture === 'summary' ? { ...options.config, capture: 'summary' } : options.config,
    redact: (text) => options.redact(redact(text)),
    unknownThrough,
  });
}
