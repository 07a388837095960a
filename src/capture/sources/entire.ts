import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freshProgress, observationsOf } from '../../agents/adapter.js';
import { entireRefs, snapshotsAt, type Snapshot } from '../../agents/foreign/entire.js';
import { BackstoryError } from '../../base/errors.js';
import { distinct, groupBy, mapInGroups } from '../../base/groups.js';
import { compareText, counted, oneLine } from '../../base/text.js';
import { firstAuthorOf } from '../../git/blob-files.js';
import { listRefs } from '../../git/refs.js';
import { trustedRemotes } from '../../store/trust.js';
import type { Workspace } from '../workspace.js';
import { chatsIn, type Chat } from './entire-chats.js';
import { unpack, type Unpacked } from './entire-snapshots.js';
import { homeFromTraces } from './recorded-root.js';
import { transcriptSource, type Candidate, type SessionSource } from './source.js';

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
  if (snapshots.length === 0) return [];

  const checkpoints = new Checkpoints(workspace, aliases, snapshots);
  const ids = distinct(snapshots.map(({ sessionId }) => sessionId));
  return [...ids.map((id) => checkpoints.filedUnder(id)), checkpoints.subagents()];
}

class Checkpoints {
  private readonly filed: Map<string, Snapshot[]>;
  private readonly sessions = new Set<string>();
  /** Entire files a sub-agent under an id of its own, so these wait until all sessions are known. */
  private readonly waiting: Unpacked[] = [];
  private readonly waitingFolders: string[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly aliases: string[],
    snapshots: readonly Snapshot[],
  ) {
    this.filed = groupBy(snapshots, ({ sessionId }) => sessionId);
  }

  filedUnder(id: string): Candidate {
    let scratch: string | undefined;
    return {
      id,
      open: () => {
        scratch = fs.mkdtempSync(join(tmpdir(), 'backstory-entire-'));
        return this.open(id, scratch);
      },
      close: () => {
        if (scratch && !this.waitingFolders.includes(scratch)) remove(scratch);
      },
    };
  }

  subagents(): Candidate {
    return {
      id: "The sub-agents in Entire's checkpoints",
      open: () => this.openSubagents(),
      close: () => this.waitingFolders.forEach(remove),
    };
  }

  private async open(id: string, scratch: string): Promise<SessionSource[]> {
    const { repository, warnings } = this.workspace;
    const snapshots = this.filed.get(id) ?? [];
    const { found, problem, hasNewest } = await unpack(repository, snapshots, scratch);
    if (found.length === 0) {
      if (problem) throw new BackstoryError(problem);
      const agent = oneLine(snapshots[0]?.agent ?? '', 40);
      warnings.add(`Some of Entire's transcripts from ${agent} are in no known format.`);
    } else if (!hasNewest) {
      warnings.add(
        `Entire's newest snapshot of ${oneLine(id, 80)} cannot be read, so an older one is used, and the session's end may be missing.`,
      );
    }

    const ofSubagents = found.filter(({ transcript }) => 'parent' in transcript);
    this.waiting.push(...ofSubagents);
    if (ofSubagents.length > 0) this.waitingFolders.push(scratch);
    const ofSessions = found.filter((each) => !ofSubagents.includes(each));
    const chats = await chatsIn(this.workspace, ofSessions);
    for (const chat of chats) this.sessions.add(chat.id);
    return Promise.all(chats.map((chat) => this.sourceOf(chat)));
  }

  private async openSubagents(): Promise<SessionSource[]> {
    const parents = new Map(
      this.waiting.map(({ transcript: each }) => [each.id, 'parent' in each ? each.parent : '']),
    );
    const families = groupBy(this.waiting, ({ transcript }) => rootOf(transcript.id, parents));
    const sources: SessionSource[] = [];
    const orphans = new Set<string>();
    for (const [id, copies] of families) {
      const [{ adapter }] = copies as [Unpacked];
      const isKnown =
        this.sessions.has(id) || (await this.workspace.update({ agent: adapter.name, id })).tip;
      // Without its session there is no prompt, and only an edit is worth a session that has none.
      if (isKnown || copies.some(hasEdits))
        sources.push(await this.sourceOf({ adapter, id, copies }));
      else for (const { transcript } of copies) orphans.add(transcript.id);
    }
    if (orphans.size > 0) {
      this.workspace.warnings.add(
        `Left out ${counted(orphans.size, 'sub-agent')} in Entire's checkpoints that changed no file, and whose session is not there.`,
      );
    }
    return sources;
  }

  private async sourceOf({ adapter, id, copies }: Chat): Promise<SessionSource> {
    const { workspace, aliases } = this;
    const [newest] = copies as [Unpacked];
    const filedAs = distinct(copies.map(({ earliest }) => earliest.sessionId));
    const traces = {
      cwd: newest.transcript.cwd,
      observations: adapter.readTranscript(newest.transcript, freshProgress()),
      touched: filedAs
        .flatMap((each) => this.filed.get(each) ?? [])
        .flatMap(({ filesTouched }) => filesTouched),
    };
    const home = homeFromTraces(workspace, traces, aliases);
    const transcripts = copies.map(({ transcript }) => transcript);
    const { tip, folder } = (copies.at(-1) ?? newest).earliest;
    return {
      ...transcriptSource(workspace, { adapter, id, transcripts, ...home }),
      author: await firstAuthorOf(workspace.repository, tip, folder),
    };
  }
}

function rootOf(subagent: string, parents: ReadonlyMap<string, string>): string {
  const line = new Set([subagent]);
  // The set grows as it is walked, and a circle ends it.
  for (const member of line) line.add(parents.get(member) ?? member);
  return [...line].at(-1) ?? subagent;
}

function hasEdits({ adapter, transcript }: Unpacked): boolean {
  for (const { kind } of observationsOf(adapter, transcript)) if (kind === 'edit') return true;
  return false;
}

function remove(folder: string): void {
  fs.rmSync(folder, { recursive: true, force: true });
}
