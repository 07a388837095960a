import { WITHHELD } from '../../events/withheld.js';
import { joinPath } from '../paths.js';
import { outputRedirect, UNREAD, type Segment, type Word } from '../segment.js';
import { scriptWrites } from './script-writes.js';
import { destinations, inPlaceEdit } from './writes.js';

type Place = Pick<Word, 'start' | 'end'>;

/** Text in the command, and the files that it ends up in. */
interface Write {
  paths: string[];
  places: Place[];
}

/** Privacy errs the other way from `fileChanges`: `$DIR/.env` is asked about as it is written. */
function pathsOf(segment: Segment, targets: readonly Word[]): string[] {
  return targets.map(({ value }) => joinPath(segment.directory, value) ?? value).filter(Boolean);
}

/** The places of the text that a segment passes to its output. */
function spelledOut({ program, words, heredoc }: Segment): Place[] {
  const places: Place[] = heredoc ? [heredoc] : [];
  if (program === 'echo' || program === 'printf') {
    return places.concat(words.filter(({ value }) => !/^-[neE]+$/.test(value)));
  }
  if (program === 'sed' || program === 'awk' || program === 'jq') {
    return places.concat(words.filter(({ value }) => /[\s=]|^s\W/.test(value)));
  }
  return places;
}

function writes(segments: readonly Segment[]): Write[] {
  const found: Write[] = [];
  segments.forEach((segment, index) => {
    const edit = inPlaceEdit(segment);
    if (edit) found.push({ paths: pathsOf(segment, edit.files), places: edit.scripts });
    else found.push(...scriptWrites(segment));
    const targets = destinations(segment).map(({ target }) => target);
    if (targets.length === 0) return;
    const places = segments.slice(segment.pipeStart, index + 1).flatMap(spelledOut);
    if (places.length > 0) found.push({ paths: pathsOf(segment, targets), places });
  });
  return found;
}

/** Every path that `withholdWrites` may ask about. */
export function writtenPaths(segments: readonly Segment[]): string[] {
  return [...new Set(writes(segments).flatMap((write) => write.paths))];
}

/** Those of them that `tee` writes, and so prints too. */
export function printedPaths(segments: readonly Segment[]): string[] {
  const tees = segments.filter((segment) => segment.program === 'tee' && !outputRedirect(segment));
  return tees.flatMap((tee) =>
    pathsOf(
      tee,
      destinations(tee).map(({ target }) => target),
    ),
  );
}

/** The command without the text that it writes into private files. */
export function withholdWrites(
  command: string,
  segments: readonly Segment[],
  isPrivate: (path: string) => boolean,
): string {
  // What could not be read may write anything anywhere.
  if (segments.at(-1)?.program === UNREAD) return WITHHELD;
  const secret = writes(segments).filter(({ paths }) => paths.some((path) => isPrivate(path)));
  const places = [...new Set(secret.flatMap((write) => write.places))];
  let result = '';
  let position = 0;
  for (const { start, end } of places.sort((a, b) => a.start - b.start)) {
    if (end <= position || start === end) continue;
    const between = command.slice(position, Math.max(start, position));
    if (position === 0 || !/^ *$/.test(between)) result += between + WITHHELD;
    // A heredoc's closing word must stay on a line of its own.
    position = command[end - 1] === '\n' ? end - 1 : end;
  }
  return result + command.slice(position);
}
