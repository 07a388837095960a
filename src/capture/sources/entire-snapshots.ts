/** Writes out the snapshots that Entire filed under one id, and finds whose transcripts they are. */
import * as fs from 'node:fs';
import { join } from 'node:path';
import type { AgentAdapter, SubagentTranscript, Transcript } from '../../agents/adapter.js';
import { joinedDocument, type Snapshot } from '../../agents/foreign/entire.js';
import { ADAPTERS } from '../../agents/registry.js';
import { messageOf } from '../../base/errors.js';
import { distinct } from '../../base/groups.js';
import { escapeSessionId } from '../../events/session-key.js';
import { appendBlob, blobSizes, startsWithBlob } from '../../git/blob-files.js';
import type { Repository } from '../../git/repository.js';

export interface Unpacked {
  adapter: AgentAdapter;
  transcript: Transcript | SubagentTranscript;
  /** The first snapshot that this one holds the whole of. */
  earliest: Snapshot;
}

export interface Unpacking {
  /** Newest first. */
  found: Unpacked[];
  /** Why the newest snapshot is not among them, unless it is merely in no known format. */
  problem?: string;
  hasNewest: boolean;
}

/** `snapshots` come oldest first. One that is only the start of a later one is passed over. */
export async function unpack(repository: Repository, snapshots: Snapshot[], scratch: string) {
  const sizes = await blobSizes(repository, distinct(snapshots.flatMap(({ chunks }) => chunks)));
  const subagents = await writeSubagents(repository, snapshots, scratch);
  const unpacking: Unpacking = { found: [], hasNewest: true };
  const tried = new Map<string, Unpacked | undefined>();

  for (const [position, snapshot] of snapshots.toReversed().entries()) {
    const [oid = '', ...more] = snapshot.chunks;
    const later = more.length === 0 ? unpacking.found.at(-1) : undefined;
    const content = snapshot.chunks.join();
    if (!tried.has(content)) {
      const size = sizes.get(oid) ?? 0;
      const isStart = later && (await startsWithBlob(later.transcript.path, oid, size));
      const folder = join(scratch, String(position));
      const opening = isStart ? later : openSnapshot(repository, snapshot, folder, subagents);
      const opened = await Promise.resolve(opening).catch((error: unknown) => {
        if (position === 0) unpacking.problem = messageOf(error);
        return undefined;
      });
      if (opened && !isStart) unpacking.found.push(opened);
      if (!opened && position === 0) unpacking.hasNewest = false;
      tried.set(content, opened);
    }
    const holder = tried.get(content);
    if (holder) holder.earliest = snapshot;
  }
  return unpacking;
}

/** Returns the files by name. Of each, the newest copy that can be read counts. */
async function writeSubagents(repository: Repository, snapshots: Snapshot[], scratch: string) {
  const files = new Map<string, string>();
  for (const { path: name, oid } of snapshots.flatMap(({ subagents }) => subagents).reverse()) {
    if (files.has(name)) continue;
    const path = join(scratch, `${oid}-${name}`);
    await appendBlob(repository, oid, path).then(
      () => files.set(name, path),
      () => undefined,
    );
  }
  return files;
}

async function openSnapshot(
  repository: Repository,
  snapshot: Snapshot,
  folder: string,
  subagents: ReadonlyMap<string, string>,
): Promise<Unpacked | undefined> {
  fs.mkdirSync(folder);
  const path = join(folder, `${escapeSessionId(snapshot.sessionId)}.jsonl`);
  await writeSnapshot(repository, snapshot, path);
  // Records without a time take their file's.
  const time = new Date(snapshot.createdAt);
  if (time.getTime() > 0) fs.utimesSync(path, time, time);
  for (const [name, file] of subagents) {
    if (join(folder, name) !== path) fs.linkSync(file, join(folder, name));
  }
  const recognised = recognise(path);
  return recognised && { ...recognised, earliest: snapshot };
}

async function writeSnapshot(repository: Repository, snapshot: Snapshot, path: string) {
  const parts = snapshot.chunks.map((oid, position) => ({ oid, file: `${path}.${position}` }));
  for (const { oid, file } of parts) await appendBlob(repository, oid, file);
  if (parts.length === 1) {
    fs.renameSync(`${path}.0`, path);
    return;
  }

  function* texts() {
    for (const { file } of parts) yield fs.readFileSync(file, 'utf8');
  }
  const document = joinedDocument(texts(), snapshot.sessionId);
  if (document) fs.writeFileSync(path, JSON.stringify(document));
  else for (const text of texts()) fs.appendFileSync(path, `${text}\n`);
}

/** Entire gives every transcript one name, whether it holds lines or one document. */
function recognise(path: string) {
  const asDocument = path.replace(/\.jsonl$/, '.json');
  fs.linkSync(path, asDocument);
  for (const file of [path, asDocument]) {
    for (const adapter of ADAPTERS) {
      const transcript = adapter.findTranscripts(file)[0] ?? adapter.subagentIn?.(file);
      if (transcript) return { adapter, transcript };
    }
  }
  return undefined;
}
