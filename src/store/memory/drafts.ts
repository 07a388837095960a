import { learningId } from '../../analysis/drafts/item-id.js';
import { mapInGroups } from '../../base/groups.js';
import { compareText } from '../../base/text.js';
import { sessionSlug } from '../../events/session-key.js';
import type { Repository } from '../../git/repository.js';
import { CacheFile } from '../cache-file.js';
import type { SessionRecord } from '../index/record.js';
import type { IndexTree } from '../index/tree.js';
import type { Tombstones } from '../tombstones.js';
import { DRAFTS_FOLDER, parseDraftFile } from './draft-file.js';
import { MAX_LIST_LENGTH } from './fields.js';
import type { Item } from './log.js';
import { unpurged } from './merge.js';

export interface SessionDraftItem extends Item {
  /** Everyone in whose sessions it came up. */
  authors: string[];
  isRaw?: boolean;
}

const SESSIONS_AT_ONCE = 500;

/** The learnings that this clone's sessions propose. The same words in several are one draft. */
export async function draftsInSessions(
  repository: Repository,
  index: IndexTree,
  tombstones: Tombstones,
): Promise<SessionDraftItem[]> {
  const cache = new CacheFile<{ state: string; drafts: SessionDraftItem[] }>(repository, 'drafts');
  const state = `${index.tip ?? ''} ${tombstones.tree.oid ?? ''}`;
  const cached = cache.read();
  if (cached?.state === state) return cached.drafts;

  const records = (await index.allRecords()).sort((a, b) => compareText(a.date, b.date));
  const found = await mapInGroups(SESSIONS_AT_ONCE, records, (record) =>
    draftsOf(repository, record, tombstones),
  );
  const byId = new Map<string, SessionDraftItem>();
  for (const draft of found.flat()) {
    const known = byId.get(draft.id);
    byId.set(draft.id, known ? joined(known, draft) : draft);
  }
  const allowed = new Set(await unpurged([...byId.keys()], tombstones));
  const drafts = [...byId.values()].filter(({ id }) => allowed.has(id));
  if (index.tip) cache.write({ state, drafts });
  return drafts;
}

async function draftsOf({ objects }: Repository, record: SessionRecord, tombstones: Tombstones) {
  const files = await objects.readTree(record.tip, DRAFTS_FOLDER);
  if (files.length === 0 || record.date <= ((await tombstones.of(sessionSlug(record))) ?? ''))
    return [];
  const blobs = await Promise.all(files.map(({ oid }) => objects.readBlob(oid)));
  return blobs.flatMap((blob): SessionDraftItem | [] => {
    const fields = parseDraftFile(blob?.toString() ?? '');
    if (!fields) return [];
    const { agent, id: session, author, date, end } = record;
    // A draft speaks only for the session that holds it.
    const evidence = (fields.evidence ?? []).map(({ event }) => ({ agent, session, event }));
    const times = { createdAt: date, updatedAt: end };
    return {
      ...fields,
      ...times,
      id: learningId(fields.text),
      status: 'draft',
      author,
      authors: [author],
      isRaw: fields.origin === 'correction',
      evidence,
      vouchedBy: [],
    };
  });
}

/** A fork repeats its parent's events from the same start, which is no second occurrence. */
function joined(first: SessionDraftItem, later: SessionDraftItem): SessionDraftItem {
  const known = first.evidence ?? [];
  const fresh = (later.evidence ?? []).filter(
    ({ event }) =>
      first.createdAt !== later.createdAt || !known.some((each) => each.event === event),
  );
  return {
    ...first,
    updatedAt: later.updatedAt,
    authors: [...new Set([...first.authors, ...later.authors])],
    evidence: [...known, ...fresh].slice(0, MAX_LIST_LENGTH),
  };
}
