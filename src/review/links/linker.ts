import type { Commit } from '../../git/commits.js';
import { BackstoryError } from '../../git/errors.js';
import type { EventOf } from '../../model/events.js';
import { inGroupsOf } from '../../model/groups.js';
import type { Catalog } from '../../store/catalog.js';
import type { SessionRecord } from '../../store/index/record.js';
import { findCandidates, type Circumstances } from './candidates.js';
import { linkLines, tellingPositions, type LineLinks } from './match.js';
import type { Subject } from './subject.js';
import { mayWrite, writingsOf, type Writing } from './writings.js';

/** A commit that a session's agent made itself. */
export interface DirectLink {
  record: SessionRecord;
  event: EventOf<'commit'>;
  sha: string;
}

export interface Links {
  /** By path. */
  lines: Map<string, LineLinks>;
  direct: DirectLink[];
  /** Every session that the index has for these files, the likeliest first. */
  candidates: SessionRecord[];
  /** Why some of them could not be read. */
  problems: string[];
}

export interface LinkRequest extends Circumstances {
  subjects: readonly Subject[];
  commits: readonly Pick<Commit, 'sha' | 'subject' | 'authoredAt'>[];
  /** How many groups of sessions in a row may explain nothing before the search ends. */
  patience: number;
}

const SESSIONS_PER_GROUP = 24;
/** An amend or a rebase gives a commit another id, and keeps its subject and its author time. */
const SAME_COMMIT_WITHIN_MS = 120_000;

/** Opens the likeliest sessions, a group at a time, for as long as that explains more lines. */
export async function link(catalog: Catalog, request: LinkRequest): Promise<Links> {
  const { subjects, commits } = request;
  const candidates = await findCandidates(catalog, subjects, request);
  const links: Links = { lines: new Map(), direct: [], candidates, problems: [] };
  const telling = subjects.map(tellingPositions);
  const countOpen = () =>
    subjects.reduce(
      (sum, { path }, at) =>
        sum + (telling[at] ?? []).filter((line) => !links.lines.get(path)?.has(line)).length,
      0,
    );

  let writings: Writing[] = [];
  let fruitless = 0;
  for (const group of inGroupsOf(SESSIONS_PER_GROUP, candidates)) {
    await catalog.supply.prepare(group).catch(noting(links.problems));
    const opened = await Promise.all(
      group.map(async (record) => {
        const session = await catalog.supply.open(record).catch(noting(links.problems));
        return { record, events: (await session?.eventsWhere(mayWrite)) ?? [] };
      }),
    );
    for (const { record, events } of opened) {
      writings = writings.concat(writingsOf(record, events));
      for (const event of events.filter((each) => each.kind === 'commit')) {
        const made = commits.find((commit) => isMadeBy(commit, event));
        if (made && !links.direct.some(({ sha }) => sha === made.sha))
          links.direct.push({ record, event, sha: made.sha });
      }
    }

    const openBefore = countOpen();
    for (const subject of subjects) links.lines.set(subject.path, linkLines(subject, writings));
    fruitless = countOpen() < openBefore ? 0 : fruitless + 1;
    if (countOpen() === 0 || fruitless >= request.patience) break;
  }
  return links;
}

function isMadeBy(commit: LinkRequest['commits'][number], { sha, subject, at }: EventOf<'commit'>) {
  if (sha.length >= 7 && commit.sha.startsWith(sha)) return true;
  return (
    commit.subject === subject &&
    Math.abs(commit.authoredAt - Date.parse(at)) < SAME_COMMIT_WITHIN_MS
  );
}

/** One session that is missing or invalid must not hide what the others know. */
export function noting(problems: string[]) {
  return (error: unknown): undefined => {
    if (!(error instanceof BackstoryError)) throw error;
    if (!problems.includes(error.message)) problems.push(error.message);
    return undefined;
  };
}
