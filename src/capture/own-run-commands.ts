import { observationsOf, type AgentAdapter, type Transcript } from '../agents/adapter.js';
import type { Observation } from '../events/observation.js';
import type { Repository } from '../git/repository.js';
import { refOfSlug } from '../store/layout.js';
import { LONGEST_COMMAND_MS } from './commit-finder.js';
import { ownRuns } from './own-runs.js';
import { readSpoolRecord, stampOf } from './spool-record.js';
import { listSpool, type SpoolEntry } from './spool.js';

/** A hook fires a little after its command has ended. */
const HOOK_DELAY_MS = 1000;

interface Span {
  command: string;
  start: number;
  end: number;
}

/** The commands during which Backstory ran, by their text, which hooks and transcripts agree on. */
export async function commandsThatRanUs(
  repository: Repository,
  adapter: AgentAdapter,
  session: { entries: readonly SpoolEntry[]; transcript: Transcript | undefined },
): Promise<Set<string>> {
  const { entries, transcript } = session;
  const commands = new Set<string>();
  const runs = entries[0] ? await runsDuring(repository, entries[0]) : [];
  if (runs.length === 0) return commands;
  const spans =
    adapter.hooksMissCommands && transcript
      ? spansInTranscript(adapter, transcript)
      : spansInSpool(adapter, entries);
  for (const { command, start, end } of spans) {
    if (runs.some((time) => time > start && time <= end)) commands.add(command);
  }
  return commands;
}

/** Not those of another session. An id that no hook has given may be a sub-agent's, so it counts. */
async function runsDuring({ commonDir, objects }: Repository, first: SpoolEntry) {
  const recent = ownRuns(commonDir).filter(({ time }) => time > first.time - LONGEST_COMMAND_MS);
  const waiting = new Set(recent.length > 0 ? listSpool(commonDir).map(({ slug }) => slug) : []);
  const times: number[] = [];
  for (const { time, slug } of recent) {
    const namesAnother = slug !== '' && slug !== first.slug;
    if (namesAnother && (waiting.has(slug) || (await objects.resolve(refOfSlug(slug))))) continue;
    times.push(time);
  }
  return times;
}

function* spansInTranscript(adapter: AgentAdapter, transcript: Transcript): Generator<Span> {
  for (const seen of observationsOf(adapter, transcript)) {
    if (seen.kind !== 'command') continue;
    const end = Date.parse(seen.at);
    yield { command: seen.command, start: end - (seen.ms ?? LONGEST_COMMAND_MS), end };
  }
}

function* spansInSpool(adapter: AgentAdapter, entries: readonly SpoolEntry[]): Generator<Span> {
  let previousEnd = 0;
  for (const entry of entries) {
    const end = entry.time;
    const ran = observationsIn(adapter, entry).filter((seen) => seen.kind === 'command');
    for (const { command, ms } of ran) {
      const earliest = end - (ms ?? LONGEST_COMMAND_MS) - HOOK_DELAY_MS;
      // Only a command that ran beside the previous one began before that one's end.
      yield { command, start: Math.min(Math.max(earliest, previousEnd), end - (ms ?? 0)), end };
    }
    if (ran.length > 0 || entry.phase === 'prompt') previousEnd = end;
  }
}

export function observationsIn(adapter: AgentAdapter, entry: SpoolEntry): Observation[] {
  const record = entry.phase === 'work' ? readSpoolRecord(entry) : undefined;
  if (!record || 'problem' in record) return [];
  return adapter.readPayload(record.payload, stampOf(record, false));
}
