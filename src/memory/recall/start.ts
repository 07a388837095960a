/** What a context is given at its start. The hook and `check` both ask here. */
import { counted, listed } from '../../base/text.js';
import { compose, type Injection, type InjectionOptions } from './injection.js';
import { standingRules, type Match } from './select.js';
import { RecallTable } from './table.js';

export interface Start extends Injection {
  /** The ids of the rules that did not fit. */
  leftOut: string[];
}

const STANDING_NOTE =
  'When the user corrects you, or you find something out the hard way, and it will hold beyond this task, save a lesson: with Backstory\'s `save` tool, or `backstory learn add "<lesson>" --quote "<their words>" [--on-command|--paths|--when <trigger>]`.';
const READ_THEM = 'Read them with: backstory learn list --kind rule';
const ID_LENGTH = 11;
const WORDS_AROUND_IDS = 100;
/** Making room for the list leaves out a few more. */
const PUSHED_OUT = 4;

/** The rules, and then the lessons that recur most. With `asks`, the agent is asked to save lessons. */
export function startOf(
  table: RecallTable,
  { asks, ...options }: InjectionOptions & { asks: boolean },
): Start {
  const quarter = table.about.budget / 4;
  const note = asks && STANDING_NOTE.length < quarter ? STANDING_NOTE : '';
  const rules = standingRules(table);
  const recurring = (table.get('recurring') ?? []).map((number) => ({
    note: number,
    score: 1,
    why: 'recurs',
  }));
  const ids = rules
    .flatMap((rule) => table.note(rule.note)?.id ?? [])
    .filter((id) => !options.told?.has(id));
  const fitting = (matches: readonly Match[], room: number) => {
    const injection = compose(table, matches, {
      ...options,
      reserve: room + (note ? note.length + 1 : 0),
    });
    const given = new Set(injection.items.map(({ id }) => id));
    return { ...injection, leftOut: ids.filter((id) => !given.has(id)) };
  };

  let start = fitting([...rules, ...recurring], 0);
  let naming = '';
  if (start.leftOut.length > 0) {
    const wanted = WORDS_AROUND_IDS + ID_LENGTH * (start.leftOut.length + PUSHED_OUT);
    const room = Math.max(WORDS_AROUND_IDS, Math.min(quarter, wanted));
    start = fitting(rules, room);
    const { leftOut } = start;
    const named = Math.floor((room - WORDS_AROUND_IDS) / ID_LENGTH);
    const list = named > 0 ? `: ${listed(leftOut, named)}` : '';
    naming = `${counted(leftOut.length, 'team rule')} did not fit here${list}. ${READ_THEM}`;
  }
  return { ...start, context: [start.context, naming, note].filter(Boolean).join('\n') };
}
