import { distinct } from '../../base/groups.js';
import { asTyped } from '../../events/line-key.js';
import type { BlamedLine } from '../../git/blame.js';
import type { ChangedFile } from '../../git/diff.js';
import { KeyedText } from './keyed-text.js';

/** Clocks differ, and a hook fires a little after its tool. */
export const SLACK_MS = 60_000;

/** When a line was committed, and by whom. */
export interface Arrival {
  /** A later edit cannot be its source. */
  by: number;
  /** A later edit is its source only if the commit was amended. By default, the same as `by`. */
  firstBy?: number;
  authors: readonly string[];
}

/** A file whose lines are to be linked. */
export interface Subject {
  path: string;
  /** All the paths that it has had. */
  names: string[];
  content: KeyedText;
  /** By position, for the lines that are asked about. */
  arrivals: Map<number, Arrival>;
  /** For a diff, what it starts from. */
  base?: {
    content: KeyedText;
    /** What the diff takes out, as one key. */
    removed: string;
    /** An edit after this time cannot be in it. */
    time: number;
    lacksFile: boolean;
    losesFile: boolean;
    /** That of the diff as a whole. */
    arrival: Arrival;
  };
}

export function arrivalOf(commit: NonNullable<BlamedLine['commit']>): Arrival {
  const { committedAt, authoredAt, author } = commit;
  return { by: committedAt + SLACK_MS, firstBy: authoredAt + SLACK_MS, authors: [author] };
}

/** `startedAt` is the author time of the commit that the diff starts from, which a rebase keeps. */
export function subjectOfDiff(file: ChangedFile, arrival: Arrival, startedAt: number): Subject {
  const before = new KeyedText(asTyped(file.oldPath, file.before));
  return {
    path: file.path,
    names: distinct([file.path, file.oldPath]),
    content: new KeyedText(asTyped(file.path, file.after)),
    arrivals: new Map(file.added.map((position) => [position, arrival])),
    base: {
      content: before,
      removed: file.removed.map((position) => before.keys[position]).join(''),
      // Git's times have whole seconds.
      time: startedAt + 1000,
      lacksFile: file.status === 'added',
      losesFile: file.status === 'deleted',
      arrival,
    },
  };
}

export function subjectOfBlame(
  path: string,
  names: readonly string[],
  blamed: readonly BlamedLine[],
  user: string,
): Subject {
  const uncommitted = { by: Infinity, authors: [user] };
  return {
    path,
    names: distinct([path, ...names, ...blamed.map((line) => line.path)]),
    content: new KeyedText(
      asTyped(
        path,
        blamed.map(({ text }) => text),
      ),
    ),
    arrivals: new Map(
      blamed.map(({ commit }, position) => [position, commit ? arrivalOf(commit) : uncommitted]),
    ),
  };
}
