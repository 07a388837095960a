import { distinct } from '../base/groups.js';
import type { ObjectReader } from '../git/object-reader.js';
import { archivedTips, openArchives, type Archive } from './archive.js';
import { sessionName } from './layout.js';
import type { LocalRefs } from './ref-set.js';
import { unlessUnreadable, UnreadableRef } from './stored-json.js';
import { Tombstones } from './tombstones.js';

/**
 * The sessions that this clone's index describes: its own, live or folded, and its copies of
 * remotes' live ones. A remote's folded sessions are described by that remote's index.
 */
export class Holdings {
  private constructor(
    readonly refs: LocalRefs,
    readonly archives: readonly Archive[],
    readonly tombstones: Tombstones,
    readonly unreadable: readonly UnreadableRef[],
  ) {}

  static async open(objects: ObjectReader, refs: LocalRefs): Promise<Holdings> {
    const unreadable: UnreadableRef[] = [];
    const note = (error: UnreadableRef) => unreadable.push(error);
    const archives = await openArchives(objects, refs.own, note);
    const tombstones = await unlessUnreadable(Tombstones.open(objects, refs.own.tombstones), note);
    return new Holdings(refs, archives, tombstones ?? Tombstones.none(objects), unreadable);
  }

  /** The tips that refs point at, by slug, this clone's own first. */
  liveTips(): Map<string, string[]> {
    const tips = new Map<string, string[]>();
    for (const { sessions } of [this.refs.own, ...this.refs.copies]) {
      for (const [slug, tip] of sessions)
        tips.set(slug, distinct([...(tips.get(slug) ?? []), tip]));
    }
    return tips;
  }

  async allTips(archives = this.archives): Promise<Map<string, string[]>> {
    const tips = this.liveTips();
    for (const archive of archives) {
      for (const [slug, folded] of await archive.entries()) {
        tips.set(slug, distinct([...(tips.get(slug) ?? []), ...folded]));
      }
    }
    return tips;
  }

  async ownTips(slug: string): Promise<string[]> {
    return distinct([
      this.refs.own.sessions.get(slug),
      ...(await archivedTips(this.archives, slug)),
    ]);
  }

  /** Names each ref that points at one of these tips, which a session's own name would not. */
  refsAt(tips: ReadonlyMap<string, UnreadableRef>): UnreadableRef[] {
    return [this.refs.own, ...this.refs.copies].flatMap(({ namespace, sessions }) =>
      [...sessions].flatMap(([slug, tip]) => {
        const error = tips.get(tip);
        return error ? new UnreadableRef(`${namespace}/${sessionName(slug)}`, error.reason) : [];
      }),
    );
  }
}
