import { existsSync, statSync } from 'node:fs';
import type { AgentAdapter, Transcript } from '../agents/adapter.js';
import { ADAPTERS } from '../agents/registry.js';
import { BackstoryError } from '../git/errors.js';
import { locateCheckout } from '../git/locate.js';
import { isWithin, normalizePath } from './checkouts.js';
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

export interface PastSessions {
  sessions: PastSession[];
  searched: string[];
  /** How many sessions of other directories were passed over, by directory. */
  elsewhere: Map<string, number>;
}

export interface Where {
  /** An agent's home, a folder of transcripts or one file. By default, each agent's own home. */
  source?: string;
  /** Other paths that this repository was checked out at. */
  fromRoots?: readonly string[];
}

/** Finds the transcripts that belong to this repository. */
export function findPastSessions(workspace: Workspace, { source, fromRoots = [] }: Where) {
  if (source !== undefined && !existsSync(source)) {
    throw new BackstoryError(`${source} does not exist.`, 'Check the path given to --source.');
  }
  const isOneFile = source !== undefined && statSync(source).isFile();
  const aliases = fromRoots.map(normalizePath);
  const found: PastSessions = { sessions: [], searched: [], elsewhere: new Map() };

  for (const adapter of ADAPTERS) {
    const place = source ?? adapter.home();
    found.searched.push(place);
    const byId = new Map<string, PastSession>();
    for (const transcript of existsSync(place) ? adapter.findTranscripts(place) : []) {
      const { id, cwd = '' } = transcript;
      const home = homeOf(workspace, cwd, aliases) ?? (isOneFile && takenAsOurs(workspace, cwd));
      if (!home) {
        found.elsewhere.set(cwd, (found.elsewhere.get(cwd) ?? 0) + 1);
        continue;
      }
      const session = byId.get(id) ?? { adapter, id, transcripts: [], ...home };
      session.transcripts.push(transcript);
      byId.set(id, session);
    }
    found.sessions = found.sessions.concat([...byId.values()]);
  }
  if (isOneFile && found.sessions.length === 0) {
    throw new BackstoryError(
      `${source} holds no session.`,
      "Give a session's own transcript, which has one JSON record a line, or a git bundle.",
    );
  }
  return found;
}

type Home = Pick<PastSession, 'workTree' | 'aliases'>;

function homeOf(workspace: Workspace, cwd: string, aliases: string[]): Home | undefined {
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
