/**
 * A transcript may hold turns that this session's hooks never saw: a fork's copy of its parent,
 * and what was done with capture off. Today's rules must not stand in for theirs.
 */
import {
  freshProgress,
  observationsOf,
  type AgentAdapter,
  type Transcript,
} from '../../agents/adapter.js';
import type { Observation } from '../../events/observation.js';
import type { SessionEvent } from '../../events/schema.js';
import { sessionSlug, type SessionKey } from '../../events/session-key.js';
import type { Repository } from '../../git/repository.js';
import { eventsAtTip, sharesEvents } from '../../store/forks.js';
import type { SessionRecord } from '../../store/index/record.js';
import { IndexTree } from '../../store/index/tree.js';
import { IndexUnion } from '../../store/index/union.js';
import { INDEX_REF } from '../../store/layout.js';
import { unlessUnreadable } from '../../store/stored-json.js';
import { readSpoolRecord } from '../spool-record.js';
import { listSpool, type SpoolEntry, type SpoolHeader } from '../spool.js';
import { lastingRules, type LastingRules } from './session-rules.js';
import { isMarkedUnrecorded } from './unrecorded.js';

export interface Inheritance {
  /** As the parent stored them, by id. */
  events: Map<string, SessionEvent>;
  rules: LastingRules[];
}

/** Of those that began before the fork's first event, which is most often its parent's first too. */
const SESSIONS_TRIED = 100;
/** The longest from a prompt's stamp to its hook. */
const HOOK_DELAY_MS = 10_000;

/**
 * Whether the transcript ends in such turns, which none of the `stored` entries bounds yet. Until
 * one does, it must not be read.
 */
export function hasUnseenAhead(
  { commonDir }: Repository,
  key: SessionKey,
  stored: readonly SpoolEntry[] = [],
): boolean {
  // A hook writes to the spool before it takes the mark away, so the mark is looked at first.
  if (isMarkedUnrecorded(key)) return true;
  const last = stored.at(-1)?.stamp ?? '';
  const slug = sessionSlug(key);
  return listSpool(commonDir).some(
    (entry) => entry.slug === slug && entry.stamp > last && followsUnseen(entry),
  );
}

export function followsUnseen(entry: SpoolEntry): boolean {
  return entry.phase !== 'work' && readSpoolRecord(entry)?.header?.followsUnseen === true;
}

/** The time of the last event that no hook saw, if a hook says that there may be such. */
export function unseenThrough(
  adapter: AgentAdapter,
  transcript: Transcript | undefined,
  headers: ReadonlyMap<SpoolEntry, SpoolHeader>,
): string | undefined {
  const all = [...headers];
  const position = all.findLastIndex(([, header]) => header.followsUnseen);
  const [entry] = all[position] ?? [];
  if (!entry) return undefined;
  // It may yet be written, and the bound is kept for the flush that reads it.
  if (!transcript) return justBefore(entry.time);
  if (adapter.isReadWhole) return justBefore(promptTime(adapter, transcript, entry) ?? entry.time);

  // The agent may stamp its prompt before the hook fires, so the transcript knows better.
  const beforeHook = justBefore(entry.time);
  const upTo = all.slice(position).find(([{ phase }]) => phase === 'prompt')?.[1].transcriptSize;
  if (!upTo) return beforeHook;
  let last: string | undefined;
  for (const { at, subagent } of observationsOf(adapter, { ...transcript, upTo })) {
    if (at > (last ?? '') && (!subagent || at <= beforeHook)) last = at;
  }
  return last ?? beforeHook;
}

/** When the agent stamped the prompt that this hook was called for. */
function promptTime(adapter: AgentAdapter, transcript: Transcript, hook: SpoolEntry) {
  let found: number | undefined;
  for (const { kind, at, subagent } of observationsOf(adapter, transcript)) {
    const lead = hook.time - Date.parse(at);
    if (kind === 'prompt' && !subagent && lead >= 0 && lead < HOOK_DELAY_MS) found = Date.parse(at);
  }
  return found;
}

function justBefore(time: number): string {
  return new Date(time - 1).toISOString();
}

/** What the stored sessions that a new one was forked from have to pass on. */
export async function inheritanceOf(
  repository: Repository,
  adapter: AgentAdapter,
  transcript: Transcript,
): Promise<Inheritance> {
  const inheritance: Inheritance = { events: new Map(), rules: [] };
  const opening = openingOf(adapter, transcript);
  const start = opening.find(({ kind }) => kind !== 'head')?.at;
  if (start === undefined) return inheritance;

  for (const record of await sessionsUnderWay(repository, start)) {
    if (record.agent !== adapter.name) continue;
    const events = await eventsAtTip(repository.objects, record);
    if (!sharesEvents(opening, events)) continue;
    for (const event of events) inheritance.events.set(event.id, event);
    const rules = lastingRules(repository, record);
    if (rules) inheritance.rules.push(rules);
  }
  return inheritance;
}

function openingOf(adapter: AgentAdapter, transcript: Transcript): Observation[] {
  for (const batch of adapter.readTranscript(transcript, freshProgress())) {
    if (batch.some(({ kind }) => kind !== 'head')) return batch;
  }
  return [];
}

async function sessionsUnderWay({ objects }: Repository, time: string): Promise<SessionRecord[]> {
  const index = await unlessUnreadable(IndexTree.open(objects, await objects.resolve(INDEX_REF)));
  const earlier: SessionRecord[] = [];
  for await (const group of new IndexUnion(index ? [index] : []).records(SESSIONS_TRIED, time)) {
    earlier.push(...group.filter(({ date }) => date <= time));
    if (earlier.length >= SESSIONS_TRIED) break;
  }
  return earlier.filter(({ end }) => end >= time);
}
