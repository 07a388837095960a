import { lastPlainName } from '../../base/glob/path-pattern.js';
import { distinct } from '../../base/groups.js';
import { shortHash } from '../../base/hash.js';
import { compareText } from '../../base/text.js';
import type { Embeddings } from '../../config/embeddings.js';
import { sessionSlug } from '../../events/session-key.js';
import { SEVERITIES } from '../../store/memory/fields.js';
import type { Learning } from '../../store/memory/learning.js';
import { enforcedGuard } from '../guards/breadth.js';
import { cluesOf } from '../guards/clues.js';
import type { Usage } from '../usage.js';
import { cueRows, isPlain, namedPaths, termsEverywhere } from './cue-rows.js';
import { type Note, RecallTable, type Rows, type SavedLesson } from './table.js';
import { termRows } from './term-rows.js';

/** A command with its arguments, a flag, or a path. */
const NAMES_ACTION = /`[^` ]+ [^`]+`|(?:^|[ `])--?[a-z]|\w\/\w+\//;
const RECURRING_AT_START = 6;

export interface RecallSources {
  /** Those that may be recalled. */
  learnings: readonly Learning[];
  usage?: Usage;
  budget: number;
  embeddings?: Embeddings;
  /** The drafts that this user's agent has saved. */
  saved?: readonly Learning[];
  /** Those of the checkout. */
  files?: readonly string[];
  asksAgent?: boolean;
  quiet?: boolean;
}

export function compileTable(stamp: string, sources: RecallSources): RecallTable {
  const { learnings, usage = {}, budget, embeddings, saved = [], files = [], asksAgent } = sources;
  const notes = learnings.toSorted(byImportance(usage));
  const lists = new Map<string, unknown[]>();
  const add = (key: keyof Rows, entry: unknown) => {
    const list = lists.get(key) ?? [];
    list.push(entry);
    lists.set(key, list);
  };

  const rows: [string, unknown][] = [];
  for (const [number, learning] of notes.entries()) {
    const { id, kind, text, author, scope, expires, paths, signature, hold } = learning;
    const extras = {
      when: learning.when ?? undefined,
      onTrial: learning.onTrial || undefined,
      unreviewed: learning.unreviewed,
      awaitsAction: awaitsAction(learning) || undefined,
    };
    const guard = enforcedGuard(learning);
    rows.push([
      `note ${number}`,
      { id, kind, text, author, scope, expires, ...extras } satisfies Note,
    ]);
    if (guard) add('guards', { ...guard, note: number, clues: cluesOf(guard) });
    if (isStanding(learning)) add('standing', number);
    if (signature) add(`error ${signature.replace(/\s+/g, ' ')}`, number);
    for (const pattern of paths) add(`path ${lastPlainName(pattern)}`, [number, pattern]);
    for (const pattern of namedPaths(learning))
      add(`named ${lastPlainName(pattern)}`, [number, pattern]);
    if (hold && paths.length > 0) add('holding', number);
    for (const pattern of distinct([
      ...learning.onCommands,
      ...(learning.inferred?.commands ?? []),
    ])) {
      const holds = hold && learning.onCommands.includes(pattern);
      add('commands', { note: number, pattern, clues: cluesOf({ commands: [pattern] }), holds });
    }
  }
  for (const number of mostRecurring(notes, usage)) add('recurring', number);
  for (const { id, text, onTrial, guard, hold, evidence } of saved) {
    const lesson: SavedLesson = { id, text, onTrial, needsReview: guard !== null || hold };
    for (const slug of distinct(
      evidence.map(({ agent, session }) => sessionSlug({ agent, id: session })),
    )) {
      add(`saved ${slug}`, lesson);
    }
  }
  const cues = cueRows(notes, termsEverywhere(files));
  const about: Rows['about'] = {
    budget,
    embeddings,
    notes: notes.length,
    wording: shortHash(JSON.stringify(notes.map(({ text, when }) => [text, when])), 16),
    asksAgent,
    quiet: sources.quiet,
    hasCommands: lists.has('commands'),
    hasCues: notes.some(isPlain),
    hasSignatures: notes.some(({ signature }) => signature),
    hasPaths: notes.some(({ paths }) => paths.length > 0),
  };
  return RecallTable.of(stamp, [...rows, ...lists, ...cues, ...termRows(notes), ['about', about]]);
}

/** Whoever gave tags or a phrase has said which prompts should bring it. */
function awaitsAction({ text, onCommands, tags, when }: Learning): boolean {
  return tags.length === 0 && !when && (onCommands.length > 0 || NAMES_ACTION.test(text));
}

function isStanding({ kind, paths }: Learning): boolean {
  return kind === 'rule' && paths.length === 0;
}

/** A prompt seldom tells that a mistake is near, so those that recur most are given at the start. */
function mostRecurring(notes: readonly Learning[], usage: Usage): number[] {
  return notes
    .map((note, number) => ({
      number,
      sessions: isStanding(note) ? 0 : sessionsWithMistake(note, usage),
    }))
    .filter(({ sessions }) => sessions > 1)
    .sort((a, b) => b.sessions - a.sessions)
    .slice(0, RECURRING_AT_START)
    .map(({ number }) => number);
}

/** A lesson that is told and never matters sinks. */
function sessionsWithMistake({ id, repeats, evidence }: Learning, usage: Usage): number {
  if (usage[id]?.isNeverRelevant) return 0;
  const cited = new Set(evidence.filter(({ event }) => event).map(({ session }) => session));
  return Math.max(repeats?.sessions ?? 0, cited.size, usage[id]?.sessions ?? 0);
}

/** Among equally severe ones, that whose mistake recurs comes first, and the never needed last. */
function byImportance(usage: Usage): (a: Learning, b: Learning) => number {
  const severity = (learning: Learning) => SEVERITIES.indexOf(learning.severity);
  const need = ({ id }: Learning) => (usage[id]?.isNeverRelevant ? -1 : (usage[id]?.recurred ?? 0));
  const seen = ({ repeats }: Learning) => repeats?.sessions ?? 0;
  const nearness = ({ scope }: Learning) => Number(scope === 'project');
  return (a, b) =>
    severity(b) - severity(a) ||
    need(b) - need(a) ||
    seen(b) - seen(a) ||
    nearness(b) - nearness(a) ||
    compareText(b.updatedAt, a.updatedAt) ||
    compareText(a.id, b.id);
}
