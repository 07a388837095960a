import { BackstoryError } from '../../base/errors.js';
import { inGroupsOf } from '../../base/groups.js';
import { isMadeBy } from '../../events/made-commit.js';
import { standing } from '../../events/rewinds.js';
import type { EventOf } from '../../events/schema.js';
import type { Commit } from '../../git/commits.js';
import type { Catalog } from '../../store/catalog.js';
import type { SessionRecord } from '../../store/index/record.js';
import { findCandidates, type Circumstances } from './candidates.js';
import { FileLinker, type LineLinks } from './match.js';
import { reshapingsOf, type Reshaping } from './reshapings.js';
import type { Subject } from './subject.js';
import { mayWrite, writingsOf } from './writings.js';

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
  /** For a diff: the edits behind what it deletes, moves or copies. */
  reshapings: Reshaping[];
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

/** Opens the likeliest sessions, a group at a time, for as long as that explains more lines. */
export async function link(catalog: Catalog, request: LinkRequest): Promise<Links> {
  const { subjects, commits } = request;
  const candidates = await findCandidates(catalog, subjects, request);
  const links: Links = { lines: new Map(), direct: [], reshapings: [], candidates, problems: [] };
  const paths = new Set(subjects.flatMap(({ names }) => names));
  const files = subjects.map((subject) => new FileLinker(subject, paths));
  const countOpen = () => files.reduce((sum, file) => sum + file.countOpen(), 0);

  let fruitless = 0;
  for (const group of inGroupsOf(SESSIONS_PER_GROUP, candidates)) {
    await catalog.supply.prepare(group).catch(noting(links.problems));
    const opened = await Promise.all(
      group.map(async (record) => {
        const session = await catalog.supply.open(record).catch(noting(links.problems));
        const events = await session?.eventsWhere(mayWrite).catch(noting(links.problems));
        return { record, events: standing(events ?? []) };
      }),
    );
    const openBefore = countOpen();
    for (const { record, events } of opened) {
      const writings = writingsOf(record, events);
      for (const file of files) file.consider(writings);
      links.reshapings.push(...reshapingsOf(subjects, record, events));
      for (const event of events.filter((each) => each.kind === 'commit')) {
        const made = commits.find((commit) => isMadeBy(commit, event));
        if (made && !links.direct.some(({ sha }) => sha === made.sha))
          links.direct.push({ record, event, sha: made.sha });
      }
    }

    fruitless = countOpen() < openBefore ? 0 : fruitless + 1;
    if (countOpen() === 0 || fruitless >= request.patience) break;
  }
  for (const file of files) links.lines.set(file.subject.path, file.links());
  return links;
}

/** One session that is missing or invalid must not hide what the others know. */
export function noting(problems: string[]) {
  return (error: unknown): undefined => {
    if (!(error instanceof BackstoryError)) throw error;
    if (!problems.includes(error.message)) problems.push(error.message);
    return undefined;
  };
}
