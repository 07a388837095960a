/** Works out what `mayBreak` looks for. That is done once, so that no hook has to. */
import { alternativesOf } from '../../base/glob/choices.js';
import { piecesInMatches } from '../../base/glob/path-pattern.js';
import {
  commandWords,
  isTextPattern,
  lastPart,
  withoutLeadingDot,
} from '../../shell/patterns/command-words.js';
import type { Guard } from '../../store/memory/fields.js';
import { folded, type Clues } from '../recall/guards.js';

export function cluesOf({ commands = [], paths = [] }: Partial<Guard>): Clues {
  const lists = [...commands.flatMap(commandClues), ...paths.flatMap(piecesInMatches)];
  const clues = lists.map((pieces) => pieces.map(folded).filter((piece) => piece !== ''));
  return [...new Map(clues.map((pieces) => [pieces.join('\n'), pieces])).values()];
}

function commandClues(pattern: string): Clues {
  if (isTextPattern(pattern)) return [pattern.split(/[\s*]+/)];
  const { program = '*', operands, flags } = commandWords(pattern);
  const inArguments = [
    ...operands.map(wordClues).flatMap((lists) => (lists.length === 1 ? lists.flat() : [])),
    ...flags.filter((flag) => flag.startsWith('--')).flatMap((flag) => flag.split('*')),
  ];
  return alternativesOf(program)
    .flatMap((path) => {
      // A program may be run by its name alone.
      const name = lastPart(path);
      return [...(name === '' ? [] : [[name]]), ...wordClues(path)];
    })
    .map((pieces) => [...pieces, ...inArguments]);
}

function wordClues(word: string): Clues {
  return piecesInMatches(`/${withoutLeadingDot(word)}`);
}
