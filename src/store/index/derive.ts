import type { ObjectReader } from '../../git/object-reader.js';
import { ShadowBranch } from '../shadow-branch.js';
import { UnreadableRef } from '../stored-json.js';
import { recordOf, type SessionRecord } from './record.js';

/** A summary can be large, so only so many are held at a time. */
const SESSIONS_AT_ONCE = 128;

/** The records that shadow branches call for, given their tips by ref. */
export async function deriveRecords(
  objects: ObjectReader,
  tips: Iterable<readonly [string, string]>,
): Promise<{ records: SessionRecord[]; unreadable: UnreadableRef[] }> {
  const records: SessionRecord[] = [];
  const unreadable: UnreadableRef[] = [];
  const derive = async ([ref, tip]: readonly [string, string]) => {
    try {
      const branch = await ShadowBranch.open(objects, ref, tip);
      records.push(recordOf(await branch.summary(), tip));
    } catch (error) {
      if (!(error instanceof UnreadableRef)) throw error;
      unreadable.push(error);
    }
  };

  const all = [...tips];
  for (let start = 0; start < all.length; start += SESSIONS_AT_ONCE) {
    await Promise.all(all.slice(start, start + SESSIONS_AT_ONCE).map(derive));
  }
  return { records, unreadable };
}
