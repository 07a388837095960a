/** Sessions as pieces of work: those of one branch together, with what came of them. */
import { workName } from '../../analysis/summary/work-name.js';
import { distinct, groupBy } from '../../base/groups.js';
import { nameOf } from '../../base/identity.js';
import { compareText } from '../../base/text.js';
import type { Clone } from '../../reading/clone.js';
import { minutesOf, sumOf, type Entry } from '../counting.js';
import { MainLine } from './main-line.js';

export interface PieceOfWork {
  name: string;
  project: string;
  /** Null where none was recorded. */
  branch: string | null;
  /** `direct` was done on the default branch or on none. `unknown` is a branch of which git tells nothing. */
  outcome: 'merged' | 'open' | 'unknown' | 'direct' | 'no-changes';
  pullRequest?: number;
  unfinished?: 'tests-failing' | 'uncommitted' | 'idle';
  /** As the last session that changed code left them. */
  tests?: Entry['tests'];
  /** Oldest first. */
  sessions: { id: string; name: string; hasChanges: boolean }[];
  people: string[];
  end: string;
  minutes: number;
  files: number;
  /** Those that its agents made. */
  commits: number;
  errors: number;
  corrections: number;
}

const DAY_MS = 24 * 60 * 60_000;
const IDLE_DAYS = 14;
/** Until then, the person may be only at lunch. */
const COMMITTED_WITHIN_MS = DAY_MS;

/** Newest first. It reads no session: only their records, and git's branches. */
export async function piecesOfWork(
  projects: readonly Clone[],
  entries: readonly Entry[],
): Promise<PieceOfWork[]> {
  const pieces: PieceOfWork[] = [];
  const oldestFirst = entries.toSorted((a, b) => compareText(a.date, b.date));
  for (const [name, own] of groupBy(oldestFirst, ({ project }) => project)) {
    const clone = projects.find(({ project }) => project === name);
    if (!clone || !own[0]) continue;
    const mainLine = await MainLine.read(clone.repository, own[0].date);
    const groups = groupBy(own, (entry) => topicBranchOf(entry, mainLine) ?? entry);
    // The newest come first, since only so many branches are compared by content.
    for (const sessions of [...groups.values()].reverse())
      pieces.push(await pieceOf(name, sessions, mainLine));
  }
  return pieces.sort((a, b) => compareText(b.end, a.end));
}

/** A session often starts on the default branch, or returns to it. */
function topicBranchOf({ branches }: Entry, mainLine: MainLine): string | undefined {
  return branches.findLast((branch) => branch !== 'HEAD' && !mainLine.isTrunk(branch));
}

function hasChanges({ files, commits = 0 }: Entry): boolean {
  return files.length + commits > 0;
}

async function pieceOf(
  project: string,
  sessions: readonly Entry[],
  mainLine: MainLine,
): Promise<PieceOfWork> {
  const [first] = sessions;
  const topic = first && topicBranchOf(first, mainLine);
  const changing = sessions.filter(hasChanges);
  const last = changing.at(-1);
  const landing = topic && last ? await mainLine.landingOf(topic, last) : undefined;
  const piece: PieceOfWork = {
    name: workName(last ? changing : sessions, landing?.title),
    project,
    branch: topic ?? first?.branches.at(-1) ?? null,
    outcome: landing?.state ?? (last ? 'direct' : 'no-changes'),
    pullRequest: landing?.pullRequest,
    tests: changing.findLast(({ tests }) => tests)?.tests,
    sessions: sessions.map((session) => ({
      id: session.id,
      name: workName([session]),
      hasChanges: hasChanges(session),
    })),
    people: distinct(sessions.map(({ author }) => nameOf(author) || undefined)),
    end: sessions.reduce((latest, { end }) => (end > latest ? end : latest), ''),
    minutes: minutesOf(sessions),
    files: new Set(sessions.flatMap(({ files }) => files)).size,
    commits: sumOf(sessions, ({ commits }) => commits),
    errors: sumOf(sessions, ({ errors }) => errors),
    corrections: sumOf(sessions, ({ corrections }) => corrections),
  };
  return { ...piece, unfinished: last && whyUnfinished(piece, last, mainLine) };
}

/** Only on evidence: a person may well have gone on by hand, which no session shows. */
function whyUnfinished(
  { outcome, branch, tests, end }: PieceOfWork,
  last: Entry,
  mainLine: MainLine,
): PieceOfWork['unfinished'] {
  const committedAt = branch === null ? undefined : mainLine.lastCommitOn(branch);
  if (outcome === 'merged' || committedAt === undefined) return undefined;
  if (tests === 'failed' && committedAt <= Date.parse(last.end)) return 'tests-failing';
  const quietFor = Date.now() - Math.max(Date.parse(end), committedAt);
  const isUncommitted = last.tests && !last.commits && committedAt < Date.parse(last.date);
  if (isUncommitted && quietFor > COMMITTED_WITHIN_MS) return 'uncommitted';
  return outcome === 'open' && quietFor > IDLE_DAYS * DAY_MS ? 'idle' : undefined;
}
