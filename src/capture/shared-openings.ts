/** Notes the text that many sessions begin with, which no one session can tell from a person's. */
import { checksumOfLine } from '../analysis/summary/wrappers.js';
import { distinct, groupBy } from '../base/groups.js';
import { compareText } from '../base/text.js';
import { type SessionKey, sessionSlug } from '../events/session-key.js';
import { Repository } from '../git/repository.js';
import { CacheFile } from '../store/cache-file.js';
import { commitUpdates } from '../store/commit-updates.js';
import type { SessionRecord } from '../store/index/record.js';
import { sessionRef } from '../store/layout.js';
import { SessionUpdate } from '../store/session-update.js';
import { ShadowBranch } from '../store/shadow-branch.js';
import type { Workspace } from './workspace.js';

interface Opening extends SessionKey {
  at: string;
  /** The checksums of its first prompt's lines. */
  lines: string[];
  isNoted?: boolean;
}

const SESSIONS_REMEMBERED = 200;
const FEWEST_SESSIONS = 3;
/** People repeat a sentence, and programs a page. */
const FEWEST_SHARED_LINES = 2;
const LINES_READ = 300;

/** Takes the sessions that were just recorded, and returns the new records of those that it has noted. */
export async function noteSharedOpenings(
  workspace: Workspace,
  recorded: readonly SessionRecord[],
): Promise<SessionRecord[]> {
  const { repository } = workspace;
  const cache = new CacheFile<Opening[]>(repository, 'openings', { format: '1' });
  const known = cache.read() ?? [];
  const slugs = new Set(known.map(sessionSlug));
  const fresh = recorded
    .filter((record) => record.turns > 0 && !slugs.has(sessionSlug(record)))
    .sort((a, b) => compareText(a.date, b.date))
    .slice(-SESSIONS_REMEMBERED);
  if (fresh.length === 0) return [];
  const added = await Promise.all(fresh.map((record) => openingOf(repository, record)));
  const openings = [...known, ...added].slice(-SESSIONS_REMEMBERED);

  const holders = groupBy(
    openings.flatMap(({ lines }) => lines),
    (line) => line,
  );
  const updates: SessionUpdate[] = [];
  for (const opening of openings.filter(({ isNoted }) => !isNoted)) {
    const { agent, id, at, lines } = opening;
    const sharedLines = lines.filter((line) => (holders.get(line)?.length ?? 0) >= FEWEST_SESSIONS);
    if (sharedLines.length < FEWEST_SHARED_LINES) continue;
    opening.isNoted = true;
    const update = await workspace.update({ agent, id });
    // One that was folded or deleted meanwhile is not brought back for this.
    if (update.refTip) update.add([{ id: 'shared-lines', at, kind: 'head', sharedLines }]);
    updates.push(update);
  }
  const noted = updates.length > 0 ? await commitUpdates(repository, updates) : [];
  cache.write(openings);
  return noted;
}

async function openingOf({ objects }: Repository, record: SessionRecord): Promise<Opening> {
  const { agent, id, date, tip } = record;
  const { prompts } = await (await ShadowBranch.open(objects, sessionRef(record), tip)).summary();
  const lines = (prompts[0] ?? '').split('\n', LINES_READ).map(checksumOfLine);
  return { agent, id, at: date, lines: distinct(lines) };
}

/** Each session once, as it now is. */
export function newestRecords(records: readonly SessionRecord[]): SessionRecord[] {
  return [...new Map(records.map((record) => [sessionSlug(record), record])).values()];
}
