/** A sandbox may hold other projects, whose sessions must not be shared with this one's team. */
import { join, posix } from 'node:path';
import type { AgentAdapter, Transcript } from '../../agents/adapter.js';
import { freshProgress } from '../../agents/adapter.js';
import { ADAPTERS } from '../../agents/registry.js';
import { locateCheckout } from '../../git/locate.js';
import type { Repository } from '../../git/repository.js';
import { distinct, groupBy } from '../../model/groups.js';
import { isWithin, normalizePath } from '../checkouts.js';
import { homeOf, transcriptsIn, type Home, type Where } from '../past-sessions.js';
import { homeFromTraces } from '../sources/recorded-root.js';
import { transcriptCandidate, type Found } from '../sources/source.js';
import type { Workspace } from '../workspace.js';
import type { Provenance, StagedCheckout } from './provenance.js';
import { hasCommit } from './stage-checkout.js';

/** A folder of the sandbox, and whether it is this repository. Undefined where nothing tells. */
interface Place {
  path: string;
  isOurs: boolean | undefined;
}

interface Request extends Where {
  /** The user asked for this one sandbox, which says that it has to do with this repository. */
  isNamed: boolean;
}

/** The staged checkouts that are this repository's, and a way to find its staged sessions. */
export async function placeStaged(
  repository: Repository,
  folder: string,
  provenance: Provenance,
  request: Request,
) {
  const given = (request.fromRoots ?? []).map((path) => ({
    path: normalizePath(path),
    isOurs: true,
  }));
  const mounted = provenance.mounts.map(({ path, source }) => ({
    path,
    isOurs: isOursHere(repository, source),
  }));
  const ours: StagedCheckout[] = [];
  const checkouts: Place[] = [];
  for (const checkout of provenance.checkouts) {
    const paths = namesOf(checkout.path, provenance);
    const isGiven = given.some(({ path }) => paths.includes(path));
    const isOurs = isGiven || (await sharesHistory(repository, checkout));
    if (isOurs ?? request.isNamed) ours.push(checkout);
    checkouts.push(...paths.map((path) => ({ path, isOurs })));
  }
  const places = [...given, ...checkouts, ...mounted].filter(({ isOurs }) => isOurs !== undefined);
  const sources = provenance.transcripts.map((each) => join(folder, each.folder));
  return {
    ours,
    find: (workspace: Workspace) => findSessions(workspace, sources, places, request),
  };
}

function findSessions(workspace: Workspace, sources: string[], places: Place[], request: Request) {
  const { repository } = workspace;
  const found: Found = { candidates: [], searched: sources, elsewhere: new Map(), failed: [] };
  const sessions = ADAPTERS.flatMap((adapter) => {
    const transcripts = sources.flatMap((source) => transcriptsIn(source, adapter, found.failed));
    return [...groupBy(transcripts, ({ id }) => id)].map(([id, transcripts]) => {
      return { adapter, id, transcripts, cwd: normalizePath(transcripts[0]?.cwd ?? '') };
    });
  });
  const directories = distinct(sessions.map(({ cwd }) => cwd)).filter((cwd) => cwd !== '.');
  const isOneProject =
    places.every(({ isOurs }) => isOurs) &&
    directories.every((cwd) => isOursHere(repository, cwd) !== false) &&
    (directories.length === 0 ||
      directories.some((top) => directories.every((cwd) => isWithin(top, cwd))));
  const top = directories.toSorted((a, b) => a.length - b.length)[0];

  const homeFor = (cwd: string, adapter: AgentAdapter, [first]: Transcript[]): Home | undefined => {
    const [place] = places
      .filter(({ path }) => isWithin(path, cwd))
      .sort((a, b) => b.path.length - a.path.length);
    if (place && !place.isOurs) return undefined;
    const here = homeOf(workspace, first?.cwd ?? '', []);
    if (place) return here ?? { workTree: repository.workTree, aliases: [place.path] };
    if (here !== undefined || !request.isNamed || !isOneProject) return here;
    const observations = first ? adapter.readTranscript(first, freshProgress()) : [];
    return homeFromTraces(workspace, { cwd: top, observations }, []);
  };
  for (const { cwd, ...session } of sessions) {
    const home = homeFor(cwd, session.adapter, session.transcripts);
    if (home) found.candidates.push(transcriptCandidate(workspace, { ...session, ...home }));
    else found.elsewhere.set(cwd, (found.elsewhere.get(cwd) ?? 0) + 1);
  }
  return found;
}

/** A shallow clone's first commit is a later one of ours, and a full one may go back beyond ours. */
async function sharesHistory(repository: Repository, { head, firstCommits }: StagedCheckout) {
  if (head === undefined) return undefined;
  for (const oid of [head, ...firstCommits]) if (await hasCommit(repository, oid)) return true;
  return false;
}

function isOursHere(repository: Repository, path: string): boolean | undefined {
  const checkout = locateCheckout(path);
  return checkout && checkout.commonDir === repository.commonDir;
}

/** In a folder that was the sandbox's whole file system, a checkout had a shorter path. */
function namesOf(path: string, { kind, name }: Provenance): string[] {
  const isBelow = kind === 'dir' && path !== name && isWithin(name, path);
  return isBelow ? [path, `/${posix.relative(name, path)}`] : [path];
}
