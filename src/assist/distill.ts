import { distinct } from '../base/groups.js';
import { counted, oneLine } from '../base/text.js';
import { splitTurns, type SessionEvent } from '../events/schema.js';
import { Memory } from '../memory/memory.js';
import type { Clone } from '../reading/clone.js';
import type { SessionFilter } from '../reading/filters.js';
import { isInForce } from '../store/memory/learning.js';
import { requireRunner } from './choose-runner.js';
import { saveLessons, type ModelDraft } from './model-drafts.js';
import { DISTILL_TASK, labelled } from './tasks.js';

export interface Distillation {
  via: string;
  /** The ids of those that the model read. */
  sessions: string[];
  drafts: ModelDraft[];
}

const DEFAULT_SESSIONS = 5;
const TURNS_SHOWN = 15;
const FAILURES_PER_TURN = 3;
const KNOWN_SHOWN = 200;
const TEXT_LENGTH = 500;
const LINE_LENGTH = 200;

/** Has a model draw lessons from the newest sessions, or from one, and saves them as drafts. */
export async function distill(
  clone: Clone,
  options: SessionFilter & { session?: string; via?: string } = {},
): Promise<Distillation> {
  const { session: name, via, recent = DEFAULT_SESSIONS, ...filter } = options;
  const runner = await requireRunner([clone], via);
  const records =
    name === undefined
      ? await clone.query({ ...filter, recent })
      : [(await clone.session(name)).record];
  const result = { via: runner.via, sessions: records.map(({ id }) => id), drafts: [] };
  if (records.length === 0) return result;

  // Redacted before it is cut, since half a secret is no longer recognised.
  const clip = (text: string, limit: number) => oneLine(runner.redact(text), limit);
  const byLabel = labelled(await clone.open(records));
  const sessions = [];
  for (const [label, session] of byLabel) {
    const turns = splitTurns((await session.eventsIfReadable()) ?? []).slice(-TURNS_SHOWN);
    const { intent } = session.record;
    sessions.push({ label, intent, turns: turns.map((turn) => outlineOf(turn, clip)) });
  }
  const known = (await (await Memory.open(clone)).learnings.inTier('project'))
    .filter((learning) => isInForce(learning))
    .slice(0, KNOWN_SHOWN)
    .map(({ text }) => clip(text, LINE_LENGTH));

  const { lessons } = await runner.run(DISTILL_TASK, { sessions, known });
  const backed = lessons
    .map(({ text, sessions: labels }) => {
      return { text, sessions: labels.flatMap((label) => byLabel.get(label)?.record ?? []) };
    })
    .filter((lesson) => lesson.sessions.length > 0);
  const unbacked = lessons.length - backed.length;
  if (unbacked > 0)
    clone.warn(`Left out ${counted(unbacked, 'lesson')} that cited none of the sessions.`);
  const shown = [...byLabel.values()].map(({ record }) => record);
  return { ...result, drafts: await saveLessons(clone, runner.via, backed, shown) };
}

function outlineOf(turn: readonly SessionEvent[], clip: (text: string, limit: number) => string) {
  const failures = turn.flatMap((event) =>
    event.kind === 'command' && event.failed
      ? `${clip(event.command, LINE_LENGTH)} -> ${clip(event.error ?? 'failed', LINE_LENGTH)}`
      : [],
  );
  const edited = distinct(turn.flatMap((event) => (event.kind === 'edit' ? event.path : [])));
  return {
    asked: turn.flatMap((event) => (event.kind === 'prompt' ? clip(event.text, TEXT_LENGTH) : [])),
    failures: distinct(failures).slice(0, FAILURES_PER_TURN),
    edited: clip(edited.join(' '), LINE_LENGTH),
    reply: clip(turn.findLast((event) => event.kind === 'reply')?.text ?? '', TEXT_LENGTH),
  };
}
