/** Plays a past session to the hooks' own matchers, to see what they would have said and when. */
import { groupBy } from '../../base/groups.js';
import type { SessionEvent } from '../../events/schema.js';
import { matchesByWords, wordEvidence } from '../../memory/recall/by-words.js';
import { NOTES_PER_PROMPT } from '../../memory/recall/for-prompt.js';
import { compose } from '../../memory/recall/injection.js';
import { type Match, matchesForOutput } from '../../memory/recall/select.js';
import { readShellAction } from '../../memory/recall/shell-action.js';
import { startOf } from '../../memory/recall/start.js';
import { unusualnessIn } from '../../memory/recall/subjects.js';
import type { RecallTable } from '../../memory/recall/table.js';
import type { ToolUse } from '../../memory/recall/triggers.js';
import { triggeredBy } from '../../memory/recall/triggers.js';
import { dialectOf } from '../../shell/dialect.js';
import type { Repeat } from './counter.js';

/** Those of a session's repeats before which the agent would have had the lesson. */
export async function reachedInTime(
  table: RecallTable,
  events: readonly SessionEvent[],
  repeats: readonly Repeat[],
): Promise<Repeat[]> {
  const byEvent = groupBy(repeats, ({ event }) => event);
  const last = events.findLastIndex(({ id }) => byEvent.has(id));
  const atStart = startOf(table, { asks: true }).items.map(({ id }) => id);
  const reached: Repeat[] = [];
  for (const [subagent, thread] of groupBy(events.slice(0, last + 1), (each) => each.subagent)) {
    let told = new Set(atStart);
    const tell = (matches: readonly Match[], atMost?: number) => {
      for (const { id } of compose(table, matches, { told, atMost }).items) told.add(id);
    };
    for (const event of thread) {
      if (event.kind === 'compaction') told = new Set(atStart);
      const use = useOf(event);
      const isDue = ({ note }: Match) => !told.has(table.note(note)?.id ?? '');
      if (use) tell(await triggeredBy(table, use, readShellAction, isDue));

      const here = byEvent.get(event.id) ?? [];
      reached.push(...here.filter(({ id, kind }) => kind === 'guard' || told.has(id)));

      // What a correction or an error brings is too late for that mistake, and in time for the next.
      if (event.kind === 'prompt' && subagent === undefined) {
        tell(
          matchesByWords(wordEvidence(table, event.text, unusualnessIn(undefined))),
          NOTES_PER_PROMPT,
        );
      }
      if (event.kind === 'command' && event.error) tell(matchesForOutput(table, event.error));
    }
  }
  return reached;
}

function useOf(event: SessionEvent): ToolUse | undefined {
  if (event.kind === 'command') {
    const shell = dialectOf(event);
    return event.tool ? { command: event.command, shell, reads: [], writes: [] } : undefined;
  }
  if (event.kind === 'edit') return { reads: [], writes: [event.path], content: event.patch };
  const isRead = event.kind === 'read' || event.kind === 'tool';
  return isRead && event.path ? { reads: [event.path], writes: [] } : undefined;
}
