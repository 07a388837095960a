/** Decides, by content alone, which edit wrote each line of a file. */
import { baseName } from '../../git/tree-view.js';
import { identityOf } from '../../model/identity.js';
import { isTelling, keyOf } from './line-key.js';
import type { Subject } from './subject.js';
import type { Writing } from './writings.js';

/** By position in the file. */
export type LineLinks = Map<number, Writing>;

/** Lines of the file that a writing accounts for, as one piece of text. */
interface Run {
  positions: number[];
  key: string;
}

/** So many telling lines in common are no coincidence. Nor is this share of an edit's lines. */
const ENOUGH_LINES = 3;
const ENOUGH_SHARE = 0.5;
const LONGEST_RUN = 80;
const OPENING_LENGTH = 2;
/** A line this long is a bundle or data, and only an exact match counts. */
const LONGEST_REWRAPPED = 2000;

export function linkLines(subject: Subject, writings: readonly Writing[]): LineLinks {
  const file = new FileIndex(subject);
  const links: LineLinks = new Map();
  const relevant = writings.filter((writing) => concerns(writing, subject)).sort(latestFirst);
  for (const writing of relevant) {
    const runs = file.runsOf(writing).filter((run) => isExplained(subject, run, writing));
    if (!isSupported(subject, runs, writing)) continue;
    for (const position of runs.flatMap(({ positions }) => positions)) {
      if (!links.has(position) && subject.arrivals.has(position)) links.set(position, writing);
    }
  }
  followNeighbours(subject, links, relevant);
  return links;
}

/** The lines that are asked about and could link by themselves. */
export function tellingPositions({ arrivals, lines }: Subject): number[] {
  return [...arrivals.keys()].filter((position) => isTelling(lines[position] ?? ''));
}

/** A fork repeats its parent's edits, and the one that ended first is taken for the parent. */
function latestFirst(a: Writing, b: Writing): number {
  const isPatch = (writing: Writing) => Number(writing.script === undefined);
  return (
    isPatch(b) - isPatch(a) ||
    b.time - a.time ||
    (a.record.end + a.record.id < b.record.end + b.record.id ? -1 : 1)
  );
}

function concerns({ path, script, time, tellingLines }: Writing, subject: Subject): boolean {
  if (path === undefined)
    return subject.names.some((name) => script?.includes(keyOf(baseName(name))));
  if (subject.names.includes(path)) return true;
  // A file may be moved before it is first committed.
  return subject.isNew && time > (subject.freshAfter ?? Infinity) && tellingLines >= ENOUGH_LINES;
}

function isExplained(subject: Subject, { positions, key }: Run, { time }: Writing): boolean {
  const position = positions.find((each) => subject.arrivals.has(each));
  if (position === undefined || time > (subject.arrivals.get(position)?.by ?? 0)) return false;
  const text = positions.map((each) => subject.lines[each]).join('');
  return isTelling(text) && time > (subject.presentSince(position, key) ?? 0);
}

/** One common line, such as an import, is not enough to link another person's work to a long edit. */
function isSupported(subject: Subject, runs: readonly Run[], writing: Writing): boolean {
  const [first] = runs.flatMap(({ positions }) => positions);
  if (first === undefined) return false;
  const found = new Set(runs.map(({ key }) => key)).size;
  const isMostOfIt = found >= writing.tellingLines * ENOUGH_SHARE;
  if (writing.path !== undefined && !subject.names.includes(writing.path))
    return isMostOfIt && found >= ENOUGH_LINES;

  const authors = runs.flatMap(({ positions }) =>
    positions.flatMap((each) => subject.arrivals.get(each)?.authors ?? []),
  );
  const isOwn = [...new Set(authors)].some(
    (author) => identityOf(author) === identityOf(writing.record.author),
  );
  // A command shows what it looked for as well as what it wrote, so it needs more to go on.
  if (writing.tellingLines === 0 && writing.keys.length === 0)
    return isOwn && writing.time > (subject.freshAfter ?? 0);
  return found >= ENOUGH_LINES || isMostOfIt || (isOwn && writing.time > (subject.freshAfter ?? 0));
}

/** Braces, blanks and repeated lines go to the session beside them, if it wrote such a line there. */
function followNeighbours(subject: Subject, links: LineLinks, writings: readonly Writing[]): void {
  const positions = [...subject.arrivals.keys()].sort((a, b) => a - b);
  const follow = (position: number, neighbour: Writing | undefined) => {
    const key = subject.keys[position] ?? '';
    if (!neighbour || links.has(position)) return;
    const isOfSession = (writing: Writing) =>
      writing.record === neighbour.record &&
      writing.time <= (subject.arrivals.get(position)?.by ?? 0);
    const wrote = (writing: Writing) =>
      writing.added.has(key) || (writing === neighbour && writing.script?.includes(key));
    // A diff may take a brace that the edit had as context for the one that was added.
    const isContext = !isTelling(subject.lines[position] ?? '') && neighbour.keys.includes(key);
    const source =
      wrote(neighbour) || isContext ? neighbour : writings.filter(isOfSession).find(wrote);
    if (source) links.set(position, source);
  };
  for (const position of positions) follow(position, links.get(position - 1));
  for (const position of positions.reverse()) follow(position, links.get(position + 1));
}

class FileIndex {
  private readonly byKey = new Map<string, number[]>();
  private readonly byOpening = new Map<string, number[]>();

  constructor(private readonly subject: Subject) {
    const note = (index: Map<string, number[]>, name: string, position: number) => {
      const positions = index.get(name) ?? [];
      positions.push(position);
      index.set(name, positions);
    };
    for (const [position, key] of subject.keys.entries()) {
      const isAsked = subject.arrivals.has(position);
      if (isAsked) note(this.byKey, key, position);
      if (isAsked || subject.arrivals.has(position + 1))
        note(this.byOpening, key.slice(0, OPENING_LENGTH), position);
    }
  }

  runsOf(writing: Writing): Run[] {
    const { script, replacements } = writing;
    if (script !== undefined) return this.linesWhere((key) => script.includes(key));
    if (replacements)
      return this.linesWhere((key) => replacements.some((each) => key.includes(each)));
    return writing.keys.flatMap((key, start) => {
      if (!writing.isAdded[start] || key === '') return [];
      const exact = this.byKey.get(key);
      return exact
        ? exact.map((position) => ({ positions: [position], key }))
        : this.rewrapped(writing, start);
    });
  }

  private linesWhere(fits: (key: string) => boolean): Run[] {
    return [...this.byKey].flatMap(([key, positions]) =>
      key !== '' && fits(key) ? positions.map((position) => ({ positions: [position], key })) : [],
    );
  }

  /** Finds lines that say the same as the writing's from `start` on, but are broken elsewhere. */
  private rewrapped({ keys }: Writing, start: number): Run[] {
    const opening = keys[start] ?? '';
    if (opening.length > LONGEST_REWRAPPED) return [];
    return (this.byOpening.get(opening.slice(0, OPENING_LENGTH)) ?? []).flatMap((first) => {
      const positions = [first];
      let [ours, theirs, next] = [this.subject.keys[first] ?? '', opening, start + 1];
      for (let step = 0; ours !== theirs; step++) {
        const isBehind = ours.length < theirs.length;
        if (step > LONGEST_RUN || !(isBehind ? theirs.startsWith(ours) : ours.startsWith(theirs)))
          return [];
        if (isBehind)
          ours += this.subject.keys[first + positions.push(first + positions.length) - 1] ?? '\0\0';
        else theirs += keys[next++] ?? '\0';
      }
      return { positions, key: ours };
    });
  }
}
