import { existsSync, statSync } from 'node:fs';
import type { AgentAdapter, Transcript } from '../agents/adapter.js';
import { ADAPTERS, adapterNamed } from '../agents/registry.js';
import { BackstoryError, messageOf } from '../base/errors.js';
import { isWithin, normalizePath } from '../base/portable-paths.js';
import { locateCheckout } from '../git/locate.js';
import type { Workspace } from './workspace.js';

export interface PastSession {
  adapter: AgentAdapter;
  id: string;
  /** More than one when the agent's file was copied, or the session moved between folders. */
  transcripts: Transcript[];
  workTree: string | undefined;
  /** What its paths call the repository's root, if that is no checkout here. */
  aliases: string[];
}

/** A session that started in a folder which is not this repository's. */
export interface Stranger {
  adapter: AgentAdapter;
  transcript: Transcript;
}

export interface PastSessions {
  sessions: PastSession[];
  searched: string[];
  /** How many sessions of other directories were passed over, by directory. */
  elsewhere: Map<string, number>;
  /** Places that could not be looked through. */
  failed: { id: string; problem: string }[];
}

export interface Where {
  /** An agent's home, a folder of transcripts or one file. By default, each agent's own home. */
  source?: string;
  /** Other paths that this repository was checked out at. */
  fromRoots?: readonly string[];
  /** Only this agent's sessions. */
  agent?: string;
}

/** Finds the transcripts that belong to this repository. */
export function findPastSessions(
  workspace: Workspace,
  where: Where,
): PastSessions & { strangers: Stranger[] } {
  const { source, fromRoots = [], agent } = where;
  if (source !== undefined && !existsSync(source)) {
    throw new BackstoryError(
      `${source} does not exist.`,
      "Name an agent's home, a folder, a transcript or a bundle.",
    );
  }
  const isOneFile = source !== undefined && statSync(source).isFile();
  const aliases = fromRoots.map(normalizePath);
  const strangers: Stranger[] = [];
  const found: PastSessions = { sessions: [], searched: [], elsewhere: new Map(), failed: [] };

  for (const adapter of agent === undefined ? ADAPTERS : [adapterNamed(agent)]) {
    const places =
      source === undefined ? [adapter.home(), ...(adapter.otherHomes?.() ?? [])] : [source];
    found.searched.push(...places);
    const byId = new Map<string, PastSession>();
    for (const transcript of places.flatMap((place) =>
      transcriptsIn(place, adapter, found.failed),
    )) {
      const { id, cwd = '' } = transcript;
      const home = homeOf(workspace, cwd, aliases) ?? (isOneFile && takenAsOurs(workspace, cwd));
      if (!home) {
        found.elsewhere.set(cwd, (found.elsewhere.get(cwd) ?? 0) + 1);
        strangers.push({ adapter, transcript });
        continue;
      }
      const session = byId.get(id) ?? { adapter, id, transcripts: [], ...home };
      session.transcripts.push(transcript);
      byId.set(id, session);
    }
    found.sessions = found.sessions.concat([...byId.values()]);
  }
  return { ...found, strangers };
}

/** One agent's damaged store must not hide the other agents' sessions. */
export function transcriptsIn(
  place: string,
  adapter: AgentAdapter,
  failed: PastSessions['failed'],
) {
  const onDamaged = (id: string, problem: string) => failed.push({ id, problem });
  try {
    return existsSync(place) ? adapter.findTranscripts(place, onDamaged) : [];
  } catch (error) {
    const problem = messageOf(error);
    if (!failed.some((known) => known.problem === problem)) onDamaged(place, problem);
    return [];
  }
}

export type Home = Pick<PastSession, 'workTree' | 'aliases'>;

/** Undefined for a directory that is not this repository's. */
export function homeOf(workspace: Workspace, cwd: string, aliases: string[]): Home | undefined {
  const { repository } = workspace;
  if (cwd === '') return undefined;
  if (aliases.some((alias) => isWithin(alias, normalizePath(cwd)))) {
    return { workTree: repository.workTree, aliases };
  }
  const workTree = workspace.workTreeAround(cwd);
  // A submodule or a nested clone lies in our folder, and is another repository.
  const owner = workTree && (locateCheckout(cwd)?.commonDir ?? repository.commonDir);
  return owner === repository.commonDir ? { workTree, aliases } : undefined;
}

/** Naming one file says that it belongs here, wherever it was recorded. */
function takenAsOurs({ repository }: Workspace, cwd: string): Home {
  return { workTree: repository.workTree, aliases: cwd ? [cwd] : [] };
}
