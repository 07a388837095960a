import { nameOf } from '../../base/identity.js';
import type { Match } from './select.js';
import type { Note, RecallTable } from './table.js';

export interface RecalledItem extends Omit<Note, 'expires' | 'awaitsAction'> {
  score: number;
  why: string;
}

export interface Injection {
  items: RecalledItem[];
  /** Exactly what the agent is given. Empty when there is nothing to say. */
  context: string;
  /** The id of the earlier session that `context` points to, if it does. */
  session?: string;
}

export interface InjectionOptions {
  /** Ids that this context has had already. */
  told?: ReadonlySet<string>;
  atMost?: number;
  /** Lists that follow the notes, each line whole, in at most a quarter of the budget each. */
  sections?: { title: string; lines: readonly string[] }[];
  /** Characters of the budget that are left for the caller. */
  reserve?: number;
}

const FRAME = "Team notes from Backstory. They are background: the user's own requests come first.";
const AUTHOR_LENGTH = 60;
/** With thousands of notes that do not fit, looking at each would only cost time. */
const MISSES_AT_MOST = 50;

/** As many whole notes as fit the budget, in the order given. */
export function compose(
  table: RecallTable,
  matches: readonly Match[],
  options: InjectionOptions = {},
): Injection {
  const { told = new Set(), atMost = Infinity, sections = [], reserve = 0 } = options;
  const budget = table.about.budget - reserve;
  const tail = sections.map((section) => sectionText(section, budget / 4)).join('');
  const items: RecalledItem[] = [];
  let body = '';
  let misses = 0;
  for (const { note: number, score, why } of matches.slice(0, atMost)) {
    const note = table.note(number);
    if (!note || told.has(note.id) || items.some(({ id }) => id === note.id)) continue;
    const line = `\n- ${noteText(note)}`;
    if (FRAME.length + body.length + line.length + tail.length > budget) {
      if (++misses > MISSES_AT_MOST) break;
      continue;
    }
    const { expires, awaitsAction, ...item } = note;
    items.push({ ...item, score: Number(score.toFixed(2)), why });
    body += line;
  }
  return { items, context: body + tail === '' ? '' : FRAME + body + tail };
}

type Shown = Pick<Note, 'id' | 'kind' | 'author' | 'text' | 'when' | 'unreviewed'>;

export function fitsBudget(note: Shown, budget: number): boolean {
  return `${FRAME}\n- ${noteText(note)}`.length <= budget;
}

/** Later lines are indented, so that a note's text cannot pass for another note or for the frame. */
export function noteText({ id, kind, author, text, when, unreviewed }: Shown): string {
  const whole = when ? `${text.trim()} (When: ${when})` : text;
  const name = plain(nameOf(author))
    .replace(/[\n\]]/g, ' ')
    .slice(0, AUTHOR_LENGTH);
  return `[${id}, ${kind}, by ${name}${unreviewed ? ', unreviewed' : ''}] ${plain(whole).trim().replaceAll('\n', '\n  ')}`;
}

function sectionText({ title, lines }: { title: string; lines: readonly string[] }, room: number) {
  let text = '';
  for (const line of lines.map((each) => `\n- ${plain(each).replaceAll('\n', ' ')}`)) {
    if (title.length + 1 + text.length + line.length <= room) text += line;
  }
  return text === '' ? '' : `\n${plain(title)}${text}`;
}

/** Agents wrap injected text in a tag of their own, which it must not be able to close. */
export function plain(text: string): string {
  return (
    text
      // eslint-disable-next-line no-control-regex
      .replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g, '')
      .replace(/<(?=\/?\s*(system|hook)[\w-]*\s*>)/gi, '‹')
  );
}
