/** Derives what the newest sessions were asked, which the prompt hook looks prompts up in. */
import { problemReports } from '../../analysis/summary/problem-reports.js';
import { distinct } from '../../base/groups.js';
import { nameOf } from '../../base/identity.js';
import { writeIfPossible } from '../../base/private-files.js';
import { termsOf } from '../../base/terms.js';
import { oneLine, shortenAtWord } from '../../base/text.js';
import { recallIsOff } from '../../config/environment.js';
import { readConfigFiles } from '../../git/config-files.js';
import type { Clone } from '../../reading/clone.js';
import { recordFilter } from '../../reading/filters.js';
import { CacheFile } from '../../store/cache-file.js';
import type { Catalog } from '../../store/catalog.js';
import type { SessionRecord } from '../../store/index/record.js';
import { privacyTest } from '../../sync/hidden-from-agent.js';
import { MemoryContext } from '../context.js';
import { mayHaveSessions, subjectsPath, subjectsStamp } from './stamp.js';
import { readSubjects, reportTerms, type Investigation, type Subjects } from './subjects.js';

/** What is kept of one session, so that it is read once. */
interface Asked extends Investigation {
  tip: string;
  /** Of all its prompts. */
  terms: string[];
}

const SESSIONS = 300;
const QUOTE_LENGTH = 160;
const AUTHOR_LENGTH = 60;
const PROMPT_CHARACTERS = 500;
/** The id goes into a command that the agent is invited to run. */
const SHELL_WORD = /^\w[\w.:-]*$/;
/** A term is usual once more than this share of the sessions have it, and more than a few. */
const USUAL_SHARE = 0.04;
const FEW_SESSIONS = 3;
const LEAST_UNUSUALNESS = 0.2;

/** It reads only the sessions that have changed, and never fetches. */
export async function currentSubjects(clone: Clone): Promise<Subjects> {
  const { repository } = clone;
  const index = (await clone.settle()).own.index ?? '';
  const saved = readSubjects(repository);
  if (saved?.index === index) return saved;

  await readConfigFiles(repository);
  // Taken before reading, so that a change meanwhile leaves them out of date, and never wrong.
  const stamp = subjectsStamp(repository);
  const sessions = await askedIn(clone);
  const investigations = sessions
    .filter(({ id, reports }) => reports.length > 0 && SHELL_WORD.test(id))
    .map(({ tip, terms, ...investigation }) => investigation);
  const subjects = { stamp, index, usual: usualTerms(sessions), investigations };
  writeIfPossible(subjectsPath(repository), JSON.stringify(subjects));
  return subjects;
}

/** For after sessions have arrived, so that no hook has to. If it fails, the next hook tries. */
export async function prepareSubjects(clone: Clone): Promise<void> {
  if (recallIsOff() || !mayHaveSessions(clone.repository)) return;
  await currentSubjects(clone).catch(() => undefined);
}

/** An agent repeats what it is told, so only trusted sessions count, and no private one. */
async function askedIn(clone: Clone): Promise<Asked[]> {
  const { repository } = clone;
  const catalog = await clone.heldCatalog({ whole: true });
  const isPrivate = await privacyTest(repository);
  const context = await MemoryContext.open(repository);
  const allowed: SessionRecord[] = [];
  try {
    const trusts = await context.trust.ofSessions(clone);
    const newest = { ...(await recordFilter({ recent: SESSIONS })), rejudges: 0 };
    for (const record of await catalog.query(newest)) {
      if ((await trusts(record)) && !(await isPrivate?.(record))) allowed.push(record);
    }
  } finally {
    context.close();
  }

  const cache = new CacheFile<Asked[]>(repository, 'subjects/sessions');
  const known = new Map(cache.read()?.map((each) => [each.tip, each]));
  const sessions = await Promise.all(
    allowed.map(async (record) => known.get(record.tip) ?? readAsked(catalog, record)),
  );
  cache.write(sessions);
  return sessions;
}

async function readAsked({ supply }: Catalog, record: SessionRecord): Promise<Asked> {
  const { agent, id, tip, date } = record;
  const summary = await supply
    .open(record)
    .then((session) => session.summary())
    // Reading commands report a session that cannot be read.
    .catch(() => undefined);
  const reports = (summary ? problemReports(summary) : [])
    .map((text) => shortenAtWord(oneLine(text), QUOTE_LENGTH))
    .map((text) => ({ text, terms: reportTerms(text) }));
  const prompts = summary?.prompts ?? [];
  const terms = distinct(prompts.flatMap((text) => termsOf(text.slice(0, PROMPT_CHARACTERS))));
  const author = oneLine(nameOf(record.author), AUTHOR_LENGTH);
  return { agent, id, author, day: date.slice(0, 10), reports, tip, terms };
}

/** A project has everyday words of its own, such as its name, which no fixed list can know. */
function usualTerms(sessions: readonly Asked[]): Subjects['usual'] {
  const holders = new Map<string, number>();
  for (const { terms } of sessions) {
    for (const term of terms) holders.set(term, (holders.get(term) ?? 0) + 1);
  }
  const few = Math.max(FEW_SESSIONS, sessions.length * USUAL_SHARE);
  return [...holders]
    .filter(([, count]) => count > few)
    .map(([term, count]) => [term, Number(Math.max(LEAST_UNUSUALNESS, few / count).toFixed(2))]);
}
