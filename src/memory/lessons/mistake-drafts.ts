/** Drafts a lesson for each mistake that recurs. They are derived when read, and stored once accepted. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { itemId } from '../../analysis/drafts/item-id.js';
import { type RecurringMistake, recurringMistakes } from '../../analysis/mistakes/recurring.js';
import type { Sighting } from '../../analysis/mistakes/sighting.js';
import { sightingsIn } from '../../analysis/mistakes/sightings.js';
import { wordMistake } from '../../analysis/mistakes/wording.js';
import { analysisStamp } from '../../analysis/stamp.js';
import { distinct, groupBy, mapInGroups } from '../../base/groups.js';
import { sessionSlug } from '../../events/session-key.js';
import { Clone } from '../../reading/clone.js';
import { CacheFile } from '../../store/cache-file.js';
import { commandRules } from '../../store/command-rules.js';
import type { SessionRecord } from '../../store/index/record.js';
import type { SessionDraftItem } from '../../store/memory/drafts.js';
import { unpurged } from '../../store/memory/merge.js';
import { Tombstones } from '../../store/tombstones.js';
import { privacyTest } from '../../sync/hidden-from-agent.js';

type Cached = Partial<Record<string, { tip: string; sightings: Sighting[] }>>;

/** Older mistakes have mostly been mended, and reading more would grow with the history. */
const SESSIONS_READ = 500;
const SESSIONS_AT_ONCE = 20;
const MOST_EVIDENCE = 20;

export async function mistakeDrafts(
  clone: Clone,
  tombstones: Tombstones,
): Promise<SessionDraftItem[]> {
  const drafts = (await mistakesThatRecur(clone)).map(draftOf);
  const allowed = await unpurged(
    drafts.map(({ id }) => id),
    tombstones,
  );
  return drafts.filter(({ id }) => allowed.includes(id));
}

export async function mistakesThatRecur(clone: Clone): Promise<RecurringMistake<SessionRecord>[]> {
  const sessions = await recentSightings(clone);
  const records = sessions.map(({ session }) => session);
  return recurringMistakes(sessions).filter(
    (mistake) => !hasAppeared(mistake, records, clone.repository.workTree),
  );
}

/** Not from its words, so that a verdict on it outlasts a new count. */
export function draftIdOf({ key }: { key: string }): string {
  return itemId('L', `mistake ${key}`);
}

/** Oldest first. Private sessions are left out, since a lesson tells of what it was drawn from. */
async function recentSightings(clone: Clone) {
  const { repository } = clone;
  const [catalog, isPrivate, rules] = await Promise.all([
    clone.heldCatalog({ whole: true }),
    privacyTest(repository),
    commandRules(repository),
  ]);
  const cache = new CacheFile<Cached>(repository, 'mistakes', {
    source: analysisStamp(rules ?? {}),
  });
  const cached = cache.read() ?? {};
  const current: Cached = {};
  const records = await catalog.query({ limit: SESSIONS_READ, accepts: () => true });
  const sessions = await mapInGroups(SESSIONS_AT_ONCE, records.toReversed(), async (session) => {
    if (await isPrivate?.(session)) return [];
    const slug = sessionSlug(session);
    const known = cached[slug]?.tip === session.tip ? cached[slug] : undefined;
    const events = known ? [] : await catalog.eventsIfReadable(session);
    if (!events) return [];
    const sightings = known?.sightings ?? sightingsIn(events);
    current[slug] = known ?? { tip: session.tip, sightings };
    return { session, sightings };
  });
  if (Object.keys(current).some((slug) => current[slug] !== cached[slug])) cache.write(current);
  return sessions.flat();
}

/** A path that was missing has been made since. */
function hasAppeared(
  { sightings: [first] }: RecurringMistake<SessionRecord>,
  records: readonly SessionRecord[],
  workTree: string | undefined,
): boolean {
  if (first?.kind !== 'path') return false;
  const isThere = (file: string) => `${file}/`.startsWith(`${first.subject}/`);
  if (workTree && existsSync(join(workTree, first.subject))) return true;
  return records.some(({ end, files }) => end > first.at && files.some(isThere));
}

function draftOf(mistake: RecurringMistake<SessionRecord>): SessionDraftItem {
  const { key, sightings, sessions, cure } = mistake;
  const inEachSession = [...groupBy(sightings, ({ session }) => session).values()].flatMap(
    (own) => own.find((each) => cure && each.cure?.key === cure.key) ?? own[0] ?? [],
  );
  const evidence = inEachSession
    .slice(-MOST_EVIDENCE)
    .map(({ session, event }) => ({ agent: session.agent, session: session.id, event }));
  const authors = distinct(sessions.map(({ author }) => author));
  return {
    ...wordMistake(mistake),
    id: draftIdOf(mistake),
    kind: 'issue',
    origin: 'fix',
    status: 'draft',
    repeats: { mistake: key, times: sightings.length, sessions: sessions.length },
    evidence,
    author: authors[0],
    authors,
    createdAt: sightings[0]?.at ?? '',
    updatedAt: sightings.at(-1)?.at ?? '',
    vouchedBy: [],
  };
}
