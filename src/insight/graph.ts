import { posix } from 'node:path';
import { categoryOf, isTestFor } from '../analysis/summary/categories.js';
import { workName } from '../analysis/summary/work-name.js';
import { nameOf } from '../base/identity.js';
import { compareText } from '../base/text.js';
import { groupedBy, rounded, sumOf, type Entry } from './counting.js';
import type { PieceOfWork } from './work/pieces.js';

export interface Graph {
  sessions: number;
  hotFiles: {
    path: string;
    sessions: number;
    people: number;
    last: string;
    /** The name of the newest work that changed it. */
    lastWork?: string;
  }[];
  /** `share` is how many of the rarer file's sessions also changed the other. */
  together: { a: string; b: string; sessions: number; share: number }[];
  /** A session's failures and corrections are spread over the folders that it changed, by their files. */
  trouble: {
    folder: string;
    sessions: number;
    errors: number;
    corrections: number;
    perSession: number;
  }[];
  workers: { author: string; agent: string; sessions: number; folders: string[] }[];
  /** The work with most trouble; or, when the graph is about some files, the newest that changed them. */
  work: PieceOfWork[];
  workOrder: 'trouble' | 'newest';
}

const ROWS = 25;
/** A sweeping change says little about any two of its files. */
const MOST_FILES_FOR_PAIRS = 20;
const FEWEST_TOGETHER = 2;
const FOLDERS_PER_WORKER = 3;
/** A correction costs a person's attention, and an error only the agent's. */
const ERRORS_PER_CORRECTION = 3;

/** From index records alone. With `focus`, only the pairs in which one file fits it. */
export function graphOf(
  entries: readonly Entry[],
  focus?: (path: string) => boolean,
): Omit<Graph, 'work' | 'workOrder'> {
  const byFile = groupedByFile(entries);
  const workers = groupedBy(entries, ({ author, agent }) => `${agent} ${nameOf(author)}`)
    .slice(0, ROWS)
    .map(([, members]) => ({
      author: members[0]?.author ?? '',
      agent: members[0]?.agent ?? '',
      sessions: members.length,
      folders: groupedBy(members, foldersOf)
        .slice(0, FOLDERS_PER_WORKER)
        .map(([folder]) => folder),
    }));
  const counts = new Map(byFile.map(([path, members]) => [path, members.length]));
  return {
    sessions: entries.length,
    hotFiles: hotFilesOf(byFile, ROWS, focus).map((file) => ({
      ...file,
      lastWork: workName(
        entries.filter(({ end, files }) => end === file.last && files.includes(file.path)),
      ),
    })),
    together: pairsOf(entries, counts, focus),
    trouble: troubleOf(entries),
    workers,
  };
}

/** Takes the work newest first. */
export function workInGraph(
  work: readonly PieceOfWork[],
  hasFocus: boolean,
): Pick<Graph, 'work' | 'workOrder'> {
  if (hasFocus) return { work: work.slice(0, ROWS), workOrder: 'newest' };
  const changing = work.filter(({ outcome }) => outcome !== 'no-changes');
  return { work: mostTroubled(changing), workOrder: 'trouble' };
}

export function groupedByFile(entries: readonly Entry[]): [string, Entry[]][] {
  return groupedBy(entries, ({ files }) => files);
}

/** Lock files change with everything, so they count only when `focus` asks for them. */
export function hotFilesOf(
  byFile: readonly [string, Entry[]][],
  limit: number,
  focus?: (path: string) => boolean,
): Graph['hotFiles'] {
  return byFile
    .filter(([path]) => focus?.(path) ?? categoryOf(path) !== 'deps')
    .slice(0, limit)
    .map(([path, members]) => ({
      path,
      sessions: members.length,
      people: new Set(members.map(({ author }) => author)).size,
      last: members.reduce((latest, { end }) => (end > latest ? end : latest), ''),
    }));
}

function foldersOf({ files }: Entry): string[] {
  return files.map((path) => posix.dirname(path));
}

function pairsOf(
  entries: readonly Entry[],
  counts: ReadonlyMap<string, number>,
  focus?: (path: string) => boolean,
) {
  const pairs = new Map<string, number>();
  for (const entry of entries.filter(({ files }) => files.length <= MOST_FILES_FOR_PAIRS)) {
    const files = entry.files.filter((path) => (counts.get(path) ?? 0) >= FEWEST_TOGETHER).sort();
    for (const [position, a] of files.entries()) {
      for (const b of files.slice(position + 1))
        pairs.set(`${a}\0${b}`, (pairs.get(`${a}\0${b}`) ?? 0) + 1);
    }
  }
  const found = [...pairs]
    .filter(([, sessions]) => sessions >= FEWEST_TOGETHER)
    .map(([key, sessions]) => {
      const [a = '', b = ''] = key.split('\0');
      const [ofA = 1, ofB = 1] = [counts.get(a), counts.get(b)];
      // Two files that change in every session meet often, without belonging together.
      const strength = sessions ** 2 / (ofA + ofB - sessions);
      return { a, b, sessions, share: rounded(sessions / Math.min(ofA, ofB), 2), strength };
    });
  const shown: Graph['together'] = [];
  for (const { strength, ...pair } of found.sort(
    (x, y) => y.strength - x.strength || compareText(x.a + x.b, y.a + y.b),
  )) {
    // That a file changes with its own test is no news.
    const isTold = focus
      ? focus(pair.a) || focus(pair.b)
      : !isTestFor(pair.a, pair.b) && !isTestFor(pair.b, pair.a);
    if (isTold && shown.push(pair) >= ROWS) break;
  }
  return shown;
}

function troubleOf(entries: readonly Entry[]): Graph['trouble'] {
  const rows = groupedBy(entries, foldersOf).map(([folder, members]) => {
    const spread = (field: 'errors' | 'corrections') =>
      sumOf(
        members,
        (entry) =>
          ((entry[field] ?? 0) * foldersOf(entry).filter((each) => each === folder).length) /
          entry.files.length,
      );
    const [errors, corrections] = [spread('errors'), spread('corrections')];
    const perSession = rounded((errors + corrections) / members.length);
    return {
      folder,
      sessions: members.length,
      errors: Math.round(errors),
      corrections: Math.round(corrections),
      perSession,
    };
  });
  return mostTroubled(rows);
}

function mostTroubled<Row extends { errors: number; corrections: number }>(
  rows: readonly Row[],
): Row[] {
  const weight = ({ errors, corrections }: Row) => errors + ERRORS_PER_CORRECTION * corrections;
  return rows
    .filter((row) => weight(row) > 0)
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, ROWS);
}
