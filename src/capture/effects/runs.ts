/** When a session's commands ran, and what else went on in the checkout meanwhile. */
import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { parseJson } from '../../base/json.js';
import { listIfPresent, readIfPresent } from '../../base/private-files.js';
import type { CommandObservation } from '../../events/observation.js';
import { LONGEST_COMMAND_MS } from '../commit-finder.js';
import { changedAt, FILE_CLOCK_MS, markOf, TIMES_SUFFIX, type Mark } from './journal.js';

/** A hook fires a little after its command has ended. */
const HOOK_DELAY_MS = 1000;

const markSchema: z.ZodMiniType<Mark> = z.object({
  at: z.number(),
  starts: z.optional(z.string()),
  touched: z.optional(z.array(z.string())),
  late: z.optional(z.boolean()),
});

export interface Span {
  start: number;
  end: number;
}

export interface Run extends Span {
  id: string;
  command: string;
  touched: readonly string[];
}

/** A command as the hook at its end reported it. */
export type Reported = Pick<CommandObservation, 'id' | 'command' | 'at' | 'ms'>;

/** A command whose start is not known has no run. */
export function runsOf(journal: string, commands: readonly Reported[]): Run[] {
  const marks = marksIn(journal + TIMES_SUFFIX);
  return commands.flatMap(({ id, command, at, ms }) => {
    const end = Date.parse(at) - FILE_CLOCK_MS;
    const name = markOf(command);
    const mark = marks.findLast((each) => each.starts === name && each.at < end);
    // The first hook fires before the person is asked for permission, which a duration leaves out.
    const byDuration = ms === undefined ? 0 : end - ms - HOOK_DELAY_MS;
    const start = Math.max(mark?.at ?? 0, byDuration);
    if (start === 0) return [];
    return { id, command, start: start - FILE_CLOCK_MS, end, touched: mark?.touched ?? [] };
  });
}

/** The commands and edits of the checkout's other sessions. */
export function othersAtWork(journal: string, since: number): Span[] {
  const folder = dirname(journal);
  const [checkout = ''] = basename(journal).split('.');
  return listIfPresent(folder)
    .filter((name) => name.startsWith(`${checkout}.`) && name.endsWith(TIMES_SUFFIX))
    .map((name) => join(folder, name))
    .filter((path) => path !== journal + TIMES_SUFFIX && changedAt(path) >= since)
    .flatMap((path) => spansOf(marksIn(path)));
}

function spansOf(marks: readonly Mark[]): Span[] {
  const spans: Span[] = [];
  let editEnd = Infinity;
  let commandEnd = Infinity;
  for (const { at, starts, late } of marks.toReversed()) {
    if (starts === undefined) {
      editEnd = at;
      if (!late) commandEnd = at;
      continue;
    }
    const end = starts === '' ? editEnd : commandEnd;
    spans.push({ start: at - FILE_CLOCK_MS, end: Math.min(end, at + LONGEST_COMMAND_MS) });
  }
  return spans;
}

function marksIn(path: string): Mark[] {
  const lines = (readIfPresent(path) ?? '').split('\n').filter((line) => line !== '');
  return lines.flatMap((line) => markSchema.safeParse(parseJson(line)).data ?? []);
}
