/** Tries a new guard on what agents were recorded doing. */
import { posix } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { pathMatcher } from '../../base/glob/path-pattern.js';
import { distinct } from '../../base/groups.js';
import { oneLine } from '../../base/text.js';
import { parseCommand } from '../../shell/parse.js';
import type { Guard } from '../../store/memory/fields.js';
import { mayBreak } from '../recall/guards.js';
import { readShellAction } from '../recall/shell-action.js';
import { cluesOf } from './clues.js';
import type { RecordedActions } from './recorded.js';

export interface TrialCount {
  stopped: number;
  recorded: number;
  /** The most frequent. Empty for an agent, whose own session would record and share them. */
  examples: string[];
}

/** What a guard would have stopped in the newest sessions. Null where it has no such pattern. */
export interface GuardTrial {
  sessions: number;
  commands: TrialCount | null;
  edits: TrialCount | null;
}

type Counted = [action: string, times: number];
type Test = (action: string) => boolean;

const EXAMPLES = 3;
const EXAMPLE_LENGTH = 120;
/** A history says that a guard stops all work only when it is this long, and this varied. */
const FEWEST_DIFFERENT = 20;
const FEWEST_KINDS = 5;
const MOST_MISSED = 0.1;

export function tryGuard(guard: Guard, recorded: RecordedActions, quotes: boolean): GuardTrial {
  const countOf = (all: Counted[], stops: Test): TrialCount => {
    const stopped = all.filter(([action]) => stops(action)).sort(([, a], [, b]) => b - a);
    const shown = stopped.slice(0, quotes ? EXAMPLES : 0);
    const examples = shown.map(([action]) => oneLine(action, EXAMPLE_LENGTH));
    return { stopped: total(stopped), recorded: total(all), examples };
  };
  const { sessions, commands, edits } = recorded;
  return {
    sessions,
    commands: guard.commands.length > 0 ? countOf([...commands], commandTest(guard)) : null,
    edits: guard.paths.length > 0 ? countOf([...edits], editTest(guard)) : null,
  };
}

/** For a pattern that is narrow anywhere else, such as `cd` where each command starts with that. */
export function refuseIfItStoppedAllWork(guard: Guard, { commands, edits }: RecordedActions): void {
  if (guard.action === 'warn') return;
  const trials = [
    { noun: 'commands', all: commands, stops: commandTest(guard), kindOf: lastProgram },
    { noun: 'edits', all: edits, stops: editTest(guard), kindOf: folderOf },
  ];
  for (const { noun, all, stops, kindOf } of trials) {
    if (all.size < FEWEST_DIFFERENT || !holdsForNearlyAll([...all.keys()], stops)) continue;
    const stopped = [...all].filter(([action]) => stops(action));
    if (distinct(stopped.map(([action]) => kindOf(action))).length < FEWEST_KINDS) continue;
    throw new UsageError(
      `The guard would have stopped ${total(stopped)} of ${total([...all])} recorded ${noun}, which is nearly all work here.`,
      'Narrow its patterns, or let it only warn, with --warn.',
    );
  }
}

function holdsForNearlyAll(actions: readonly string[], test: Test): boolean {
  let misses = 0;
  return actions.every((action) => test(action) || ++misses <= MOST_MISSED * actions.length);
}

/** Of the command patterns that do not even fit their own words, such as `curl * | sh`. */
export function deadPatternWarnings({ commands }: Guard): string[] {
  const dead = commands.filter((pattern) => {
    // Flags alone need some program before them.
    const examples = [pattern, `program ${pattern}`];
    return !examples.some((example) => readShellAction(example).matches(pattern));
  });
  return dead.map(
    (pattern) =>
      `"${pattern}" is not one program with its words, so it fits no command. To find that text anywhere in a command line, write "*${pattern}".`,
  );
}

function commandTest({ commands }: Guard): Test {
  const clues = cluesOf({ commands });
  return (command) =>
    clues.length > 0 &&
    mayBreak(command, '')({ clues }) &&
    commands.some(readShellAction(command).matches);
}

/** A change that a command made is recorded as an edit too. */
function editTest({ paths }: Guard): Test {
  const matchers = paths.map(pathMatcher);
  return (path) => matchers.some((matches) => matches(path));
}

function folderOf(path: string): string {
  return posix.dirname(path);
}

function lastProgram(command: string): string {
  return parseCommand(command).findLast(({ before }) => before !== '|')?.program ?? '';
}

function total(counts: readonly Counted[]): number {
  return counts.reduce((sum, [, times]) => sum + times, 0);
}
