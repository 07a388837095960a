import { join } from 'node:path';
import { distinct, inGroupsOf } from '../../base/groups.js';
import { counted, oneLine } from '../../base/text.js';
import { citesPrivate } from '../../memory/hidden.js';
import { Memory } from '../../memory/memory.js';
import type { Clone } from '../../reading/clone.js';
import type { SessionFilter } from '../../reading/filters.js';
import type { SessionRecord } from '../../store/index/record.js';
import { isInForce, type Learning } from '../../store/memory/learning.js';
import { privacyTest } from '../../sync/hidden-from-agent.js';
import { requireRunner } from '../choose-runner.js';
import {
  citationOf,
  LESSONS_AT_MOST,
  saveLessons,
  type ModelDraft,
  type ModelLesson,
} from '../model-drafts.js';
import type { Runner } from '../runner.js';
import { DISTILL_TASK, labelled, MOMENTS_TASK } from '../tasks.js';
import { keyOf, markDistilled, momentsIn, readDistilled, type Moment } from './moments.js';
import { LINE_LENGTH, outlineOfMoment, outlineOfSession, type Clip } from './outlines.js';

export interface Distillation {
  via: string;
  /** The ids of those that the model read. */
  sessions: string[];
  drafts: ModelDraft[];
  /** How many corrections and refusals the model read, and how many it may in one run. */
  moments: number;
  max: number;
  /** More wait for the next run. */
  hasMore: boolean;
}

export interface DistillOptions extends SessionFilter {
  session?: string;
  via?: string;
  /** The most moments to read. */
  max?: number;
  /** Leaves alone the sessions in which nobody corrected the agent. */
  momentsOnly?: boolean;
  onProgress?: (progress: { done: number; total: number; max: number }) => void;
}

const DEFAULT_MAX = 200;
const BATCH = 10;
const WHOLE_SESSIONS = 5;
const SESSIONS_AT_ONCE = 20;
const KNOWN_SHOWN = 200;

/** Has a model word the corrections that nobody has, newest first, and saves its lessons as drafts. */
export async function distill(clone: Clone, options: DistillOptions = {}): Promise<Distillation> {
  const { session: name, via, max = DEFAULT_MAX, momentsOnly, onProgress, ...filter } = options;
  const runner = await requireRunner([clone], via);
  const records =
    name === undefined ? await clone.query(filter) : [(await clone.session(name)).record];
  const { waiting, hasAny } = await unwordedMoments(clone, records, max);
  const moments = waiting.slice(0, max);
  const result = { via: runner.via, moments: moments.length, max, hasMore: waiting.length > max };
  if (!hasAny && !momentsOnly) {
    const whole = records.slice(0, filter.recent ?? WHOLE_SESSIONS);
    const drafts = whole.length > 0 ? await fromWholeSessions(clone, runner, whole) : [];
    return { ...result, sessions: whole.map(({ id }) => id), drafts };
  }

  const drafts = new Map<string, ModelDraft>();
  let done = 0;
  for (const batch of await batchesOf(clone, moments)) {
    onProgress?.({ done, total: moments.length, max });
    for (const draft of await fromMoments(clone, runner, batch)) drafts.set(draft.id, draft);
    markDistilled(clone.repository, batch);
    done += batch.length;
  }
  const sessions = distinct(moments.map(({ record }) => record.id));
  return { ...result, sessions, drafts: [...drafts.values()] };
}

/** It stops reading sessions once it has more than `max`. */
async function unwordedMoments(clone: Clone, records: readonly SessionRecord[], max: number) {
  const distilled = readDistilled(clone.repository);
  const judged = new Set(
    (await learningsOf(clone))
      .filter(({ isRaw, status }) => !isRaw || status !== 'draft')
      .flatMap(({ evidence }) => evidence.map(({ session, event }) => `${session} ${event ?? ''}`)),
  );
  const waiting = new Map<string, Moment>();
  let hasAny = false;
  for (const group of inGroupsOf(SESSIONS_AT_ONCE, records)) {
    if (waiting.size > max) break;
    for (const session of await clone.open(group)) {
      for (const moment of momentsIn(session.record, (await session.eventsIfReadable()) ?? [])) {
        hasAny = true;
        const isWorded = judged.has(`${moment.record.id} ${moment.prompt.id}`);
        if (!isWorded && !distilled.has(keyOf(moment))) waiting.set(keyOf(moment), moment);
      }
    }
  }
  return { waiting: [...waiting.values()], hasAny };
}

/** Whatever the model writes after reading a private session stays in this clone, so those go apart. */
async function batchesOf(clone: Clone, moments: readonly Moment[]): Promise<Moment[][]> {
  const isPrivate = await privacyTest(clone.repository);
  const [open, withheld]: [Moment[], Moment[]] = [[], []];
  for (const moment of moments) ((await isPrivate?.(moment.record)) ? withheld : open).push(moment);
  return [...inGroupsOf(BATCH, open), ...inGroupsOf(BATCH, withheld)];
}

async function fromMoments(clone: Clone, runner: Runner, batch: readonly Moment[]) {
  const clip = clipOf(runner);
  const byLabel = labelled(batch);
  const moments = [...byLabel].map(([label, each]) => ({ label, ...outlineOfMoment(each, clip) }));
  const answer = await runner.run(MOMENTS_TASK, { moments, known: await known(clone, clip) });
  // A path would otherwise be read from the folder that the command runs in.
  const fromRoot = (path: string) => join(clone.repository.workTree ?? '', path);
  const lessons = answer.lessons.map(({ sessions: labels, commands, paths, ...input }) => {
    const cited = labels.flatMap((label) => byLabel.get(label) ?? []);
    const evidence = cited.map(({ record, prompt }) => citationOf(record, prompt.id));
    return { ...input, onCommands: commands, paths: paths?.map(fromRoot), evidence };
  });
  const shown = batch.map(({ record }) => record);
  return saveLessons(clone, runner.via, backed(clone, lessons).slice(0, BATCH), shown);
}

async function fromWholeSessions(clone: Clone, runner: Runner, records: readonly SessionRecord[]) {
  const clip = clipOf(runner);
  const byLabel = labelled(await clone.open(records));
  const sessions = [];
  for (const [label, session] of byLabel) {
    const turns = outlineOfSession((await session.eventsIfReadable()) ?? [], clip);
    sessions.push({ label, intent: session.record.intent, turns });
  }
  const answer = await runner.run(DISTILL_TASK, { sessions, known: await known(clone, clip) });
  const lessons = answer.lessons.map(({ text, sessions: labels }) => {
    const cited = labels.flatMap((label) => byLabel.get(label)?.record ?? []);
    return { text, evidence: cited.map((record) => citationOf(record)) };
  });
  return saveLessons(clone, runner.via, backed(clone, lessons).slice(0, LESSONS_AT_MOST), records);
}

function backed(clone: Clone, lessons: readonly ModelLesson[]): ModelLesson[] {
  const kept = lessons.filter(({ evidence }) => evidence.length > 0);
  const unbacked = lessons.length - kept.length;
  if (unbacked > 0) {
    clone.warn(`Left out ${counted(unbacked, 'lesson')} that cited none of the sessions.`);
  }
  return kept;
}

/** The model's own earlier drafts are among them, so that a later batch can add evidence to one. */
async function known(clone: Clone, clip: Clip): Promise<string[]> {
  const texts: string[] = [];
  for (const learning of await learningsOf(clone)) {
    const isWorded = learning.status === 'draft' && !learning.isRaw && learning.origin !== 'fix';
    const counts = learning.scope === 'project' && (isWorded || isInForce(learning));
    if (counts && !(await citesPrivate(clone.repository, learning.evidence))) {
      texts.push(clip(learning.text, 2 * LINE_LENGTH));
    }
    if (texts.length === KNOWN_SHOWN) break;
  }
  return texts;
}

async function learningsOf(clone: Clone): Promise<Learning[]> {
  return (await Memory.open(clone)).learnings.all();
}

function clipOf(runner: Runner): Clip {
  return (text, limit) => oneLine(runner.redact(text), limit);
}
