import type { BlamedLine } from '../../git/blame.js';
import type { ChangedFile } from '../../git/diff.js';
import { distinct } from '../../model/groups.js';
import { keyOf } from './line-key.js';

/** Clocks differ, and a hook fires a little after its tool. */
export const SLACK_MS = 60_000;

/** When a line was committed, and by whom. */
export interface Arrival {
  /** A later edit cannot be its source. */
  by: number;
  authors: readonly string[];
}

/** A file whose lines are to be linked. */
export interface Subject {
  path: string;
  /** All the paths that it has had. */
  names: string[];
  lines: string[];
  keys: string[];
  /** By position, for the lines that are asked about. */
  arrivals: Map<number, Arrival>;
  /** An edit after this time cannot have been committed before. Only for a diff. */
  freshAfter?: number;
  isNew: boolean;
  /**
   * If these words were in the file before this line arrived, the time by which they were. An edit
   * from before then explains that earlier copy, and not this one.
   */
  presentSince: (position: number, key: string) => number | undefined;
}

/** `startedAt` is the author time of the commit that the diff starts from, which a rebase keeps. */
export function subjectOfDiff(file: ChangedFile, arrival: Arrival, startedAt: number): Subject {
  const keys = file.after.map(keyOf);
  const oldKeys = new Set(file.before.map(keyOf));
  const removedText = file.removed.map((position) => keyOf(file.before[position] ?? '')).join('');
  // Git's times have whole seconds.
  const startedBy = startedAt + 1000;
  return {
    path: file.path,
    names: distinct([file.path, file.oldPath]),
    lines: file.after,
    keys,
    arrivals: new Map(file.added.map((position) => [position, arrival])),
    freshAfter: startedAt,
    isNew: file.status === 'added',
    presentSince: (position, key) => {
      const isRewrapped = () =>
        key !== keys[position] || removedText.includes(key + (keys[position + 1] ?? '\0'));
      return oldKeys.has(key) || (removedText.includes(key) && isRewrapped())
        ? startedBy
        : undefined;
    },
  };
}

export function subjectOfBlame(
  path: string,
  names: readonly string[],
  blamed: readonly BlamedLine[],
  user: string,
): Subject {
  const now = Date.now();
  const keys = blamed.map(({ text }) => keyOf(text));
  const authoredAt = blamed.map(({ commit }) => commit?.authoredAt ?? now);
  const copies = new Map<string, Set<number>>();
  for (const [position, key] of keys.entries()) {
    copies.set(key, (copies.get(key) ?? new Set<number>()).add(authoredAt[position] ?? now));
  }
  return {
    path,
    names: distinct([path, ...names, ...blamed.map((line) => line.path)]),
    lines: blamed.map(({ text }) => text),
    keys,
    arrivals: new Map(
      blamed.map(({ commit }, position) => [
        position,
        {
          by: commit ? commit.committedAt + SLACK_MS : Infinity,
          authors: [commit?.author ?? user],
        },
      ]),
    ),
    isNew: false,
    presentSince: (position, key) => {
      const earlier = [...(copies.get(key) ?? [])].filter(
        (time) => time < (authoredAt[position] ?? now),
      );
      return earlier.length > 0 ? Math.max(...earlier) + 1000 : undefined;
    },
  };
}
