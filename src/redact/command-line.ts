import { matchAt, matchesOf } from './rule.js';

// Commands also stand in scripts, logs, replies and patches, where no shell parser can read them.

export interface Word {
  start: number;
  /** As written, with its quotes. */
  text: string;
}

export interface Command {
  words: Word[];
  /** The command whose output it reads by a pipe. */
  source?: Command | undefined;
  /** Its here-string. */
  input?: Word;
  /** The word that ends its heredoc. */
  delimiter?: string;
}

const MAX_LINE = 2000;
const REST_OF_LINE = new RegExp(String.raw`(?:\\\r?\n|[^\n]){0,${MAX_LINE}}`, 'y');
const PART =
  /(\\\r?\n(?:[-+](?=\s))?)|(<<<|<<-?|<\(|\|\||&&|[|;&<>`()])|(?:'[^'\n]*'|"(?:[^"\\\n]|\\.)*"|\\"[^"\n]*\\"|\\.|[^\s'"`|;&<>()\\])+/g;

/** The line around an offset, with those that backslashes join to it. */
export function lineAround(text: string, at: number): Word {
  const limit = Math.max(0, at - MAX_LINE);
  let start = at;
  const isJoined = (index: number) => text[index - (text[index - 1] === '\r' ? 2 : 1)] === '\\';
  while (start > limit && (text[start - 1] !== '\n' || isJoined(start - 1))) start--;
  const end = at + (matchAt(REST_OF_LINE, text, at)?.[0].length ?? 0);
  return { start, text: text.slice(start, end) };
}

export function commandsIn(line: Word): Command[] {
  let command: Command = { words: [] };
  const commands = [command];
  let redirect: string | undefined;
  for (const { 0: text, 1: joint, 2: operator, index } of matchesOf(PART, line.text)) {
    if (joint) continue;
    const word = { start: line.start + index, text };
    if (operator === '<(') {
      const source = { words: [] };
      command.source = source;
      commands.push((command = source));
      continue;
    }
    if (operator && /^[<>]/.test(operator)) {
      redirect = operator;
      continue;
    }
    if (operator) {
      command = { words: [], source: operator === '|' ? command : undefined };
      commands.push(command);
    } else if (redirect === '<<<') command.input = word;
    else if (redirect?.startsWith('<<') && /^\W?[A-Z]/.test(text))
      command.delimiter = unquoted(word).text;
    else if (!redirect) command.words.push(word);
    redirect = undefined;
  }
  return commands;
}

/** The word from an offset on, without the quotes at its ends. */
export function unquoted(word: Word, from = 0): Word {
  const rest = word.text.slice(from);
  const opening = /^\\?["']/.exec(rest)?.[0].length ?? 0;
  return { start: word.start + from + opening, text: rest.slice(opening).replace(/\\?["']$/, '') };
}
