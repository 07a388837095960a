import { dialectOf, textOf, type Command, type Dialect } from './dialect.js';
import type { Segment } from './segment.js';
import { readSegments } from './walk.js';

export type { Joiner, Redirect, Segment, Word } from './segment.js';

const MAX_LENGTH = 1_000_000;
const MAX_OPEN_SUBSTITUTIONS = 24;
const MAX_REMEMBERED = 1000;
const MAX_REMEMBERED_LENGTH = 200;

/** Agents run the same few checks again and again. */
const remembered = new Map<string, Segment[]>();

/**
 * The simple commands in a command of Bash or PowerShell. Pass the event rather than its text, since it
 * may name the shell. Faulty syntax is read as far as it goes. Equal commands may share their segments, so callers leave them unchanged.
 */
export function parseCommand(command: Command): Segment[] {
  const [text, dialect] = [textOf(command), dialectOf(command)];
  if (text.length > MAX_REMEMBERED_LENGTH) return readCommand(text, dialect);
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  const key = `${dialect} ${text}`;
  const segments = remembered.get(key) ?? readCommand(text, dialect);
  remembered.set(key, segments);
  return segments.slice();
}

function readCommand(command: string, dialect: Dialect): Segment[] {
  const script = affordablePart(command.slice(0, MAX_LENGTH));
  return readSegments(script, dialect, script.length < command.length);
}

/** The parser reads the text again for each substitution that is open around it. */
function affordablePart(command: string): string {
  if (!command.includes('(')) return command;
  let open = 0;
  for (const { 0: mark, index } of command.matchAll(/[$<>]\(|\)/g)) {
    open = mark === ')' ? Math.max(0, open - 1) : open + 1;
    if (open > MAX_OPEN_SUBSTITUTIONS) return command.slice(0, index);
  }
  return command;
}
