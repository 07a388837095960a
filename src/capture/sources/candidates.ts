import { join } from 'node:path';
import { LOG_FOLDER } from '../../agents/foreign/log-folder.js';
import { objectsIn } from '../../agents/json-file.js';
import { isFile } from '../../agents/jsonl/files.js';
import { BackstoryError } from '../../base/errors.js';
import { distinct } from '../../base/groups.js';
import { normalizePath } from '../../base/portable-paths.js';
import { resolveLinks } from '../checkouts.js';
import { findPastSessions, type Where } from '../past-sessions.js';
import type { Workspace } from '../workspace.js';
import { entireCandidates } from './entire.js';
import { logCandidates } from './logs.js';
import { transcriptCandidate, type Found } from './source.js';
import { visitorCandidates } from './visitors.js';

/** All that an import will read, the most complete kind of source first. */
export async function findCandidates(workspace: Workspace, where: Where): Promise<Found> {
  const { source, fromRoots = [] } = where;
  const { workTree } = workspace.repository;
  const aliases = fromRoots.map(normalizePath);
  const { sessions, searched, strangers, ...found } = findPastSessions(workspace, where);
  const ofAgents = sessions.map((session) => transcriptCandidate(workspace, session));

  const isHere = source === undefined || resolveLinks(normalizePath(source)) === workTree;
  const ofEntire = isHere ? await entireCandidates(workspace, aliases) : [];
  const logs = source ?? (workTree && join(workTree, LOG_FOLDER));
  const ofLogs = logs ? logCandidates(workspace, logs, aliases) : [];

  const ofVisitors = visitorCandidates(workspace, strangers, (cwd) => {
    const left = (found.elsewhere.get(cwd) ?? 0) - 1;
    if (left > 0) found.elsewhere.set(cwd, left);
    else found.elsewhere.delete(cwd);
  });

  const candidates = [...ofAgents, ...ofEntire, ...ofLogs, ...ofVisitors];
  if (source !== undefined && isFile(source) && candidates.length + found.failed.length === 0) {
    const [record] = objectsIn(source);
    const cause = record ? '' : ' It is neither a whole JSON object nor one a line, in UTF-8.';
    throw new BackstoryError(
      `${source} holds no session${where.agent ? ` of ${where.agent}` : ''}.${cause}`,
      "Give a session's own transcript, an agent's export of one, or a git bundle.",
    );
  }
  const alsoSearched = [
    ofEntire.length > 0 ? "Entire's checkpoints" : undefined,
    ofLogs.length > 0 ? logs : undefined,
  ];
  return { ...found, candidates, searched: distinct([...searched, ...alsoSearched]) };
}
