import { freshProgress } from '../../agents/adapter.js';
import {
  agentOfLog,
  describeLog,
  logFilesIn,
  readExportedLog,
  readPayloadLog,
  type ExportedLog,
  type PayloadLog,
} from '../../agents/foreign/log-folder.js';
import { gapIn } from '../../events/gaps.js';
import { eventSchema, type SessionEvent } from '../../events/schema.js';
import { sessionSlug } from '../../events/session-key.js';
import type { Repository } from '../../git/repository.js';
import { redactJson } from '../../redact/json-values.js';
import { openArchives } from '../../store/archive.js';
import { Holdings } from '../../store/holdings.js';
import { wordsOf } from '../../store/known-events.js';
import { MAX_BLOB_BYTES } from '../../store/layout.js';
import { readLocalRefs } from '../../store/ref-set.js';
import { PrivateTurns } from '../private-turns.js';
import { BATCH_BYTES } from '../read-transcript.js';
import type { Workspace } from '../workspace.js';
import { homeFromTraces } from './recorded-root.js';
import type { Candidate, Reading, SessionSource } from './source.js';

/** The sessions in a folder of logs. They are this repository's, wherever they were recorded. */
export function logCandidates(workspace: Workspace, place: string, aliases: string[]): Candidate[] {
  let held: Promise<Set<string>> | undefined;
  const heldSlugs = () => (held ??= slugsHeld(workspace.repository));
  return logFilesIn(place).map((path) => ({
    id: path,
    open() {
      const log = describeLog(path);
      if (log?.kind === 'payloads') return payloadSource(workspace, log, aliases);
      return log && exportSource(workspace, log, heldSlugs);
    },
  }));
}

function payloadSource(
  workspace: Workspace,
  log: PayloadLog,
  aliases: string[],
): SessionSource | undefined {
  const adapter = agentOfLog(log);
  if (!adapter) return undefined;
  const observations = readPayloadLog(log, adapter, freshProgress());
  const home = homeFromTraces(workspace, { cwd: log.cwd, observations }, aliases);

  const groups = async function* ({ update, progress }: Reading) {
    const maker = await workspace.eventMaker(home.workTree, home.aliases);
    let mayHaveOtherSource = update.tip !== undefined;
    const privateTurns = new PrivateTurns(update.withheldSince);
    for (const seen of readPayloadLog(log, adapter, progress)) {
      privateTurns.note(seen);
      const events = await maker.make(privateTurns.veil(seen));
      // A session has one source. Another one gave the same words other ids.
      const first =
        events.find((event) => wordsOf(event) !== undefined) ??
        events.find((event) => !gapIn(event));
      if (mayHaveOtherSource && !first) continue;
      if (mayHaveOtherSource && first && !update.has(first.id)) return;
      if (first) mayHaveOtherSource = false;
      yield events;
    }
  };
  const key = { agent: adapter.name, id: log.id };
  return { key, read: (reading) => addAll(groups(reading), reading) };
}

function exportSource(
  workspace: Workspace,
  log: ExportedLog,
  heldSlugs: () => Promise<Set<string>>,
): SessionSource {
  const key = { agent: log.agent, id: log.id };

  async function* groups({ update, progress }: Reading) {
    // An export holds teammates' sessions too, and they must stay theirs.
    if (update.tip === undefined && (await heldSlugs()).has(sessionSlug(key))) return;
    const { config, redact } = await workspace.policy(workspace.repository.workTree);
    for (const lines of readExportedLog(log, progress)) {
      const events: SessionEvent[] = [];
      for (const line of lines) {
        const given = eventSchema.safeParse(line).data;
        if (given && update.has(given.id)) continue;
        const event = given && eventSchema.safeParse(redactJson(given, redact)).data;
        if (event && Buffer.byteLength(JSON.stringify(event)) < MAX_BLOB_BYTES) events.push(event);
        else progress[line === undefined ? 'torn' : 'unknown']++;
      }
      yield config.capture === 'summary' ? events.map(withoutContent) : events;
    }
  }
  return { key, author: log.author, read: (reading) => addAll(groups(reading), reading) };
}

function withoutContent(event: SessionEvent): SessionEvent {
  if (event.kind === 'edit') return { ...event, patch: undefined, withheld: 'config' };
  if (event.kind === 'tool') return { ...event, error: event.error && 'Failed' };
  return event.kind === 'command' ? { ...event, output: undefined, error: undefined } : event;
}

async function slugsHeld(repository: Repository): Promise<Set<string>> {
  const refs = await readLocalRefs(repository);
  const archives = await Promise.all(
    refs.copies.map((set) => openArchives(repository.objects, set)),
  );
  const held = await Holdings.open(repository.objects, refs);
  return new Set((await held.allTips(archives.flat())).keys());
}

async function addAll(groups: AsyncIterable<SessionEvent[]>, reading: Reading): Promise<number> {
  const { update, progress } = reading;
  let added = 0;
  let committedAt = progress.bytes;
  for await (const events of groups) {
    added += update.add(events);
    reading.onProgress();
    if (progress.bytes - committedAt < BATCH_BYTES) continue;
    await reading.commit();
    committedAt = progress.bytes;
  }
  return added;
}
