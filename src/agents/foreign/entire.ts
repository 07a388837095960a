/** Entire's checkpoints: git trees that hold snapshots of the agents' own transcripts. */
import { posix } from 'node:path';
import { groupBy } from '../../base/groups.js';
import {
  asArray,
  asObject,
  asString,
  asTime,
  parseJson,
  type JsonObject,
} from '../../base/json.js';
import { listFiles, type ObjectReader, type TreeFile } from '../../git/object-reader.js';

const BRANCH = 'entire/checkpoints/v1';

/** Where a clone has checkpoints: its own, and those that it fetched from these remotes. */
export function entireRefs(remotes: readonly string[]): string[] {
  const fetched = remotes.map((remote) => `refs/remotes/${remote}/${BRANCH}`);
  return [`refs/heads/${BRANCH}`, ...fetched, 'refs/entire/checkpoints/'];
}

/** A session's transcript as it stood at one checkpoint. */
export interface Snapshot {
  sessionId: string;
  /** Entire's name for the agent. */
  agent: string;
  createdAt: string;
  /** Relative to the repository's root. */
  filesTouched: string[];
  tip: string;
  folder: string;
  /** Blob ids. A transcript above 50 MB has several. */
  chunks: string[];
  /** The checkpoint's sub-agents, of whichever of its sessions. `path` is a file's name. */
  subagents: TreeFile[];
}

const TRANSCRIPT = /(?:^|\/)full\.(?:jsonl|log)(?:\.\d{3})?$/;
const SUBAGENT = /(?:^|\/)tasks\/[^/]+\/agent-[\w-]+\.jsonl$/;
/** Early versions put the date before the agent's id. */
const DATE_PREFIX = /^\d{4}-\d\d-\d\d-(?=.)/;

/** A tip is the branch, with a folder a checkpoint, or a ref whose whole tree is one. */
export async function snapshotsAt(objects: ObjectReader, tip: string): Promise<Snapshot[]> {
  const files = await listFiles(objects, tip);
  const subagents = groupBy(
    files.filter(({ path }) => SUBAGENT.test(path)),
    ({ path }) => posix.join(path, '../../..'),
  );
  const transcripts = groupBy(
    files.filter(({ path }) => TRANSCRIPT.test(path)),
    ({ path }) => posix.dirname(path),
  );
  const reading = [...transcripts].map(async ([folder, chunks]): Promise<Snapshot> => {
    const blob = await objects.readBlob(tip, posix.join(folder, 'metadata.json'));
    const metadata = asObject(parseJson(blob?.toString() ?? ''));
    const beside = subagents.get(folder) ?? subagents.get(posix.dirname(folder)) ?? [];
    const oids = chunks.map(({ oid }) => oid);
    return {
      sessionId: asString(metadata.session_id)?.replace(DATE_PREFIX, '') ?? oids.join('-'),
      agent: asString(metadata.agent) ?? 'an unnamed agent',
      createdAt: asTime(metadata.created_at) ?? '',
      filesTouched: asArray(metadata.files_touched).map(String),
      tip,
      folder,
      chunks: oids,
      subagents: beside.map(({ path, oid }) => ({ path: posix.basename(path), oid })),
    };
  });
  return Promise.all(reading);
}

/**
 * A transcript that is one JSON document is cut into documents with some of the messages each.
 * Undefined for chunks of lines, which only need joining.
 */
export function joinedDocument(chunks: Iterable<string>, id: string): JsonObject | undefined {
  const documents: JsonObject[] = [];
  for (const chunk of chunks) {
    const document = asObject(parseJson(chunk));
    if (!Array.isArray(document.messages)) return undefined;
    documents.push(document);
  }
  const messages = documents.flatMap((document) => asArray(document.messages));
  return { sessionId: id, ...documents[0], messages };
}
