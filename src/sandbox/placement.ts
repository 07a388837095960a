/** A sandbox may hold other projects, whose sessions must not be shared with this one's team. */
import { join, posix } from 'node:path';
import { freshProgress } from '../agents/adapter.js';
import { ADAPTERS } from '../agents/registry.js';
import { distinct, groupBy } from '../base/groups.js';
import { isWithin, normalizePath } from '../base/portable-paths.js';
import {
  homeOf,
  transcriptsIn,
  type Home,
  type PastSession,
  type Where,
} from '../capture/past-sessions.js';
import { homeFromTraces } from '../capture/sources/recorded-root.js';
import { transcriptCandidate, type Found } from '../capture/sources/source.js';
import type { Workspace } from '../capture/workspace.js';
import { locateCheckout } from '../git/locate.js';
import type { Repository } from '../git/repository.js';
import type { Provenance, StagedCheckout } from './provenance.js';
import { hasCommit } from './stage-checkout.js';

/** A session that ran in one of these says nothing of those below it. */
const ABOVE_PROJECTS = /^\/(?:root|(?:home|Users)(?:\/[^/]+)?)?$/;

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
  const found: Found = { candidates: [], searched: sources, elsewhere: new Map(), failed: [] };
  const sessions = ADAPTERS.flatMap((adapter) => {
    const transcripts = sources.flatMap((source) => transcriptsIn(source, adapter, found.failed));
    return [...groupBy(transcripts, ({ id }) => id)].map(([id, transcripts]) => {
      const cwd = transcripts[0]?.cwd ?? '';
      return { adapter, id, transcripts, cwd, home: placedHome(workspace, places, cwd) };
    });
  });

  const directories = distinct(sessions.map(({ cwd }) => cwd || undefined));
  const nothingTells =
    sessions.every(({ home }) => !home) &&
    places.every(({ isOurs }) => isOurs) &&
    directories.every((cwd) => isOursHere(workspace.repository, cwd) !== false);
  const [top = ''] = directories.sort((a, b) => a.length - b.length);
  const isOneProject =
    directories.length < 2 ||
    (!ABOVE_PROJECTS.test(top) && directories.every((cwd) => isWithin(top, cwd)));
  const takesAll = request.isNamed && nothingTells && isOneProject;

  for (const { cwd, home: placed, ...session } of sessions) {
    const home = takesAll ? tracedHome(workspace, session, top) : placed;
    if (home) found.candidates.push(transcriptCandidate(workspace, { ...session, ...home }));
    else found.elsewhere.set(cwd, (found.elsewhere.get(cwd) ?? 0) + 1);
  }
  return found;
}

function placedHome(workspace: Workspace, places: Place[], cwd: string): Home | undefined {
  const [place] = places
    .filter(({ path }) => isWithin(path, normalizePath(cwd)))
    .sort((a, b) => b.path.length - a.path.length);
  if (place && !place.isOurs) return undefined;
  const here = homeOf(workspace, cwd, []);
  return here ?? (place && { workTree: workspace.repository.workTree, aliases: [place.path] });
}

function tracedHome(workspace: Workspace, session: Omit<PastSession, keyof Home>, top: string) {
  const [first] = session.transcripts;
  const observations = first ? session.adapter.readTranscript(first, freshProgress()) : [];
  return homeFromTraces(workspace, { cwd: top || undefined, observations }, []);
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
