import { listRefs } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { archivedTips, openArchives, type Archive } from './archive.js';
import { archiveName, NAMESPACE, refOfSlug, TOMBSTONES } from './layout.js';
import { mergeSession } from './merge-session.js';
import { refSetIn } from './ref-set.js';
import { unlessUnreadable } from './stored-json.js';
import { Tombstones } from './tombstones.js';

export interface SessionBase {
  /** What the session's ref holds. */
  refTip: string | undefined;
  /** What its next turn is built on, which differs once it was folded or cleaned. */
  tip: string | undefined;
  /** Events at or before this are deleted, and must not be recorded again. */
  through: string | undefined;
}

/** Says where each of this clone's sessions goes on from. */
export class SessionBases {
  private constructor(
    readonly repository: Repository,
    private readonly archives: readonly Archive[],
    private readonly tombstones: Tombstones | undefined,
  ) {}

  static async load(repository: Repository): Promise<SessionBases> {
    const { objects } = repository;
    const patterns = [archiveName(''), TOMBSTONES].map((name) => `${NAMESPACE}/${name}`);
    const own = refSetIn(await listRefs(repository, ...patterns), NAMESPACE);
    const tombstones = await unlessUnreadable(Tombstones.open(objects, own.tombstones));
    return new SessionBases(repository, await openArchives(objects, own), tombstones);
  }

  async of(slug: string): Promise<SessionBase> {
    const refTip = await this.repository.objects.resolve(refOfSlug(slug));
    const through = await this.tombstones?.of(slug);
    if (refTip && through === undefined) return { refTip, tip: refTip, through };
    const tips = refTip ? [refTip] : await archivedTips(this.archives, slug);
    return { refTip, tip: await mergeSession(this.repository, slug, tips, through), through };
  }
}
