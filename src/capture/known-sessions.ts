import { statSync } from 'node:fs';
import { observationsOf, type AgentAdapter, type Transcript } from '../agents/adapter.js';
import { normalizePath } from '../base/portable-paths.js';
import { gapIn } from '../events/gaps.js';
import { isBookkeeping } from '../events/schema.js';
import { sessionSlug } from '../events/session-key.js';
import type { Repository } from '../git/repository.js';
import { Holdings } from '../store/holdings.js';
import { readLocalRefs } from '../store/ref-set.js';
import { resolveLinks } from './checkouts.js';
import { findPastSessions } from './past-sessions.js';
import { listSpool } from './spool.js';
import { Workspace } from './workspace.js';

/** A session of this repository that an agent has a transcript of. */
export interface KnownSession {
  adapter: AgentAdapter;
  /** Stored, on its way there, or deleted on purpose. */
  isRecorded: boolean;
  beganInSubdirectory: boolean;
  modified: number;
}

/** A larger transcript is not opened to see whether it is empty. */
const EMPTY_BYTES_AT_MOST = 32 * 1024;

export async function sessionsInTranscripts(repository: Repository): Promise<KnownSession[]> {
  // The spool comes first: a flush that runs meanwhile moves sessions from there to the refs.
  const spooled = new Set(listSpool(repository.commonDir).map(({ slug }) => slug));
  const held = await Holdings.open(repository.objects, await readLocalRefs(repository));
  const { sessions } = findPastSessions(await Workspace.open(repository), {});

  const known = sessions.map(async ({ adapter, id, transcripts, workTree = '' }) => {
    const slug = sessionSlug({ agent: adapter.name, id });
    const traces = [...(await held.ownTips(slug)), await held.tombstones.of(slug)];
    const isRecorded = spooled.has(slug) || traces.some(Boolean);
    if (!isRecorded && transcripts.every((each) => isEmpty(adapter, each))) return [];
    const start = resolveLinks(normalizePath(transcripts[0]?.cwd ?? workTree));
    const times = transcripts.map(
      ({ path, modified }) => modified ?? statSync(path, { throwIfNoEntry: false })?.mtimeMs,
    );
    return {
      adapter,
      isRecorded,
      beganInSubdirectory: start !== normalizePath(workTree),
      modified: Math.max(...times.map((time) => time ?? 0)),
    };
  });
  return (await Promise.all(known)).flat();
}

/** As when the agent was opened and closed again. No import would ever record it. */
function isEmpty(adapter: AgentAdapter, transcript: Transcript): boolean {
  try {
    if (statSync(transcript.path).size > EMPTY_BYTES_AT_MOST) return false;
    return [...observationsOf(adapter, transcript)].every(
      (seen) => isBookkeeping(seen) && !gapIn(seen),
    );
  } catch {
    // An import will say what is wrong with it.
    return false;
  }
}
