import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freshProgress } from '../../agents/adapter.js';
import {
  entireRefs,
  joinedDocument,
  snapshotsAt,
  type Snapshot,
} from '../../agents/foreign/entire.js';
import { ADAPTERS } from '../../agents/registry.js';
import { distinct, groupBy, mapInGroups } from '../../base/groups.js';
import { compareText, oneLine } from '../../base/text.js';
import { escapeSessionId } from '../../events/session-key.js';
import { appendBlob, blobSizes, firstAuthorOf, startsWithBlob } from '../../git/blob-files.js';
import { listRefs } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { trustedRemotes } from '../../store/trust.js';
import type { Workspace } from '../workspace.js';
import { homeFromTraces } from './recorded-root.js';
import { transcriptSource, type Candidate } from './source.js';

const REFS_AT_ONCE = 100;

/** The sessions in the checkpoints that this clone has. Nothing is fetched. */
export async function entireCandidates(workspace: Workspace, aliases: string[]) {
  const { repository } = workspace;
  // A fork's checkpoints could name any author, and any of our sessions.
  const trusted = trustedRemotes(await repository.config());
  const refs = await listRefs(repository, ...entireRefs(trusted.map(({ name }) => name)));
  const tips = distinct(refs.values());
  const found = await mapInGroups(REFS_AT_ONCE, tips, (tip) =>
    snapshotsAt(repository.objects, tip),
  );
  const snapshots = found.flat().sort((a, b) => compareText(a.createdAt, b.createdAt));

  return [...groupBy(snapshots, ({ sessionId }) => sessionId)].map(([id, ofSession]): Candidate => {
    let scratch: string | undefined;
    return {
      id,
      open() {
        scratch = fs.mkdtempSync(join(tmpdir(), 'backstory-entire-'));
        return openSession(workspace, ofSession, scratch, aliases);
      },
      close() {
        if (scratch) fs.rmSync(scratch, { recursive: true, force: true });
      },
    };
  });
}

/** `snapshots` are one session's, oldest first. */
async function openSession(
  workspace: Workspace,
  snapshots: Snapshot[],
  scratch: string,
  aliases: string[],
) {
  const { repository } = workspace;
  const found = (await unpack(repository, snapshots, scratch)).flatMap(recognise);
  const [newest] = found;
  const [oldest] = snapshots;
  if (!newest || !oldest) {
    const agent = oneLine(oldest?.agent ?? '', 40);
    workspace.warnings.add(`Some of Entire's transcripts from ${agent} are in no known format.`);
    return undefined;
  }
  const { adapter, transcript } = newest;
  const traces = {
    cwd: transcript.cwd,
    observations: adapter.readTranscript(transcript, freshProgress()),
    touched: snapshots.flatMap(({ filesTouched }) => filesTouched),
  };
  const transcripts = found.flatMap((each) => (each.adapter === adapter ? each.transcript : []));
  const home = homeFromTraces(workspace, traces, aliases);
  return {
    ...transcriptSource(workspace, { adapter, id: transcript.id, transcripts, ...home }),
    author: await firstAuthorOf(repository, oldest.tip, oldest.folder),
  };
}

/** Writes out, newest first, each snapshot that is more than the start of a later one. */
async function unpack(repository: Repository, snapshots: Snapshot[], scratch: string) {
  const unique = new Map(snapshots.map((snapshot) => [snapshot.chunks.join(), snapshot]));
  const sizes = await blobSizes(repository, distinct(snapshots.flatMap(({ chunks }) => chunks)));
  const paths: string[] = [];
  for (const snapshot of [...unique.values()].reverse()) {
    const [oid = '', ...more] = snapshot.chunks;
    const later = more.length === 0 ? paths.at(-1) : undefined;
    if (later && (await startsWithBlob(later, oid, sizes.get(oid) ?? 0))) continue;
    const folder = join(scratch, String(paths.length));
    fs.mkdirSync(folder);
    const path = join(folder, `${escapeSessionId(snapshot.sessionId)}.jsonl`);
    await writeSnapshot(repository, snapshot, path);
    // Records without a time take their file's.
    const time = new Date(snapshot.createdAt);
    if (time.getTime() > 0) fs.utimesSync(path, time, time);
    paths.push(path);
  }
  const subagents = snapshots.flatMap((snapshot) => snapshot.subagents);
  for (const [name, oid] of new Map(subagents.map(({ path, oid }) => [path, oid]))) {
    await appendBlob(repository, oid, join(scratch, '0', name));
  }
  return paths;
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
      const [transcript] = adapter.findTranscripts(file);
      if (transcript) return [{ adapter, transcript }];
    }
  }
  return [];
}
