import { mapInGroups } from '../../base/groups.js';
import { MissingObject, type ObjectReader } from '../../git/object-reader.js';
import { refOfSlug } from '../layout.js';
import { readableTips } from '../shadow-branch.js';
import { unlessUnreadable, UnreadableRef } from '../stored-json.js';
import { StoredSession } from '../stored-session.js';
import type { Tombstones } from '../tombstones.js';
import { recordOf, type SessionRecord } from './record.js';

export interface Derived {
  /** By slug. Undefined where nothing of the session is left, or can be read. */
  records: Map<string, SessionRecord | undefined>;
  /** By tip. */
  unreadable: Map<string, UnreadableRef>;
}

/** A summary can be large, so only so many are held at a time. */
const SESSIONS_AT_ONCE = 128;

/** The records that sessions call for, given their tips by slug. */
export async function deriveRecords(
  objects: ObjectReader,
  sessions: Iterable<readonly [string, readonly string[]]>,
  tombstones: Tombstones,
): Promise<Derived> {
  const unreadable = new Map<string, UnreadableRef>();
  const derive = async (slug: string, tips: readonly string[]) => {
    const session = await StoredSession.open(objects, slug, tips, await tombstones.of(slug));
    return session && recordOf(await session.summary(), session.tip);
  };
  const deriveFromReadable = async (slug: string, tips: readonly string[]) =>
    derive(
      slug,
      await readableTips(objects, slug, tips, (error, tip) => unreadable.set(tip, error)),
    );

  const entries = await mapInGroups(SESSIONS_AT_ONCE, sessions, async ([slug, tips]) => {
    const giveUp = (error: UnreadableRef) => {
      for (const tip of tips) unreadable.set(tip, error);
    };
    try {
      const record = await unlessUnreadable(derive(slug, tips));
      if (record) return [slug, record] as const;
      return [slug, await unlessUnreadable(deriveFromReadable(slug, tips), giveUp)] as const;
    } catch (error) {
      // Every command starts here, so one damaged session must not stop them all.
      if (!(error instanceof MissingObject)) throw error;
      giveUp(new UnreadableRef(refOfSlug(slug), 'invalid'));
      return [slug, undefined] as const;
    }
  });
  return { records: new Map(entries), unreadable };
}
