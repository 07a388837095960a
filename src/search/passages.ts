/** Cuts sessions and learnings into the short pieces of text that are ranked and shown. */
import { typedPart } from '../analysis/summary/wrappers.js';
import { oneLine } from '../base/text.js';
import type { SessionEvent } from '../events/schema.js';
import type { SessionRecord } from '../store/index/record.js';
import type { Learning } from '../store/memory/learning.js';

/** How much a word counts, by where it stands. What was asked for says most about a session. */
export const SOURCE_WEIGHTS = {
  learning: 3,
  intent: 3,
  prompt: 2,
  commit: 2,
  plan: 1,
  reply: 1,
  files: 1,
  error: 0.5,
  command: 0.25,
} as const;

export type PassageSource = keyof typeof SOURCE_WEIGHTS;

export interface Passage {
  source: PassageSource;
  text: string;
  /** The id of the event that holds it. */
  event?: string;
}

const PASSAGE_LENGTH = 600;

/** Without events, only what the index knows. */
export function sessionPassages(record: SessionRecord, events: readonly SessionEvent[]): Passage[] {
  const all = [
    ...cut('intent', record.title ?? ''),
    ...cut('intent', record.intent),
    ...events.flatMap((event) => passagesOf(event).map((each) => ({ ...each, event: event.id }))),
    ...cut('files', record.files.join(' ')),
  ];
  // A command that was run twenty times says no more than it did once.
  return [...new Map(all.map((each) => [`${each.source} ${each.text}`, each])).values()];
}

export function learningPassages({ text, when, tags, paths, guard }: Learning): Passage[] {
  const labels = [
    ...(when ? [when] : []),
    ...tags,
    ...paths,
    ...(guard?.commands ?? []),
    ...(guard?.paths ?? []),
  ];
  return cut('learning', labels.length > 0 ? `${text} (${labels.join(', ')})` : text);
}

function passagesOf(event: SessionEvent): Passage[] {
  switch (event.kind) {
    case 'prompt':
      return cut('prompt', typedPart(event.text));
    case 'plan':
    case 'reply':
      return cut(event.kind, event.text);
    case 'commit':
      return cut('commit', event.subject);
    case 'command':
      return [...cut('command', event.command), ...cut('error', event.error ?? '')];
    default:
      return [];
  }
}

/** After a sentence where one ends nearby, and otherwise after a word. */
function cut(source: PassageSource, whole: string): Passage[] {
  const passages: Passage[] = [];
  let rest = oneLine(whole);
  while (rest !== '') {
    const head = rest.slice(0, PASSAGE_LENGTH).replace(/[\ud800-\udbff]$/, '');
    const ends = ['. ', '。', ' '].map((mark) => head.lastIndexOf(mark) + 1);
    const nearby = ends.find((end) => end > PASSAGE_LENGTH / 2);
    const end = rest.length > PASSAGE_LENGTH ? (nearby ?? head.length) : rest.length;
    passages.push({ source, text: rest.slice(0, end).trim() });
    rest = rest.slice(end).trimStart();
  }
  return passages;
}
