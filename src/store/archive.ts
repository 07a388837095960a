import { inGroupsOf } from '../base/groups.js';
import { counted } from '../base/text.js';
import { writeCommits, type NewCommit } from '../git/fast-import.js';
import { OBJECT_ID, type ObjectReader } from '../git/object-reader.js';
import type { Repository } from '../git/repository.js';
import { TreeView } from '../git/tree-view.js';
import { slugOfHashed, slugsChanged } from './id-tree.js';
import { idPath } from './index/paths.js';
import { archiveName, FORMAT_FILE, TOOL_AUTHOR } from './layout.js';
import type { RefSet } from './ref-set.js';
import { unlessUnreadable, versionedTree, type UnreadableRef } from './stored-json.js';

/** Sessions' tips, by slug. */
export type ArchiveEntries = Map<string, string[]>;

const SESSIONS_PER_COMMIT = 100;

/**
 * A month's folded sessions. The tree lists their tips, and the commits have them as parents.
 * A tip is only ever taken out by starting a new history, so the tree tells all that is reachable.
 */
export class Archive {
  constructor(
    readonly month: string,
    readonly tip: string | undefined,
    readonly tree: TreeView,
  ) {}

  /** Throws `UnreadableRef`. */
  static async open(objects: ObjectReader, namespace: string, month: string, tip: string) {
    const tree = await versionedTree(objects, `${namespace}/${archiveName(month)}`, tip);
    return new Archive(month, tip, new TreeView(objects, tree));
  }

  static empty(objects: ObjectReader, month: string): Archive {
    return new Archive(month, undefined, new TreeView(objects, undefined));
  }

  async tipsOf(slug: string): Promise<string[]> {
    const text = (await this.tree.text(idPath(slug))) ?? '';
    return text.split('\n').filter((line) => OBJECT_ID.test(line));
  }

  /** Those that `earlier` lacks or lists otherwise. Without it, all. */
  async entries(earlier?: Archive): Promise<ArchiveEntries> {
    return this.entriesOf(await slugsChanged(this.tree, earlier?.tree));
  }

  /** The sessions here that tombstones with these names are for. */
  async entriesHashed(hashedNames: Iterable<string>): Promise<ArchiveEntries> {
    const slugs = [...hashedNames].map((hashed) => slugOfHashed(this.tree, hashed));
    return this.entriesOf((await Promise.all(slugs)).filter((slug) => slug !== undefined));
  }

  /** Writes commits on top of this archive, if it lacks any of the tips. Moves no ref. */
  async with(repository: Repository, entries: ArchiveEntries): Promise<Archive> {
    const additions = await Promise.all(
      [...entries].map(async ([slug, tips]) => {
        const listed = await this.tipsOf(slug);
        const unlisted = [...new Set(tips)].filter((tip) => !listed.includes(tip));
        // An archive from elsewhere may list a commit that it does not hold.
        const commits = await Promise.all(
          unlisted.map((tip) => repository.objects.readCommit(tip)),
        );
        const fresh = unlisted.filter((_, position) => commits[position] !== undefined);
        return { slug, fresh, tips: [...listed, ...fresh].sort() };
      }),
    );
    const news = additions.filter(({ fresh }) => fresh.length > 0);
    if (news.length === 0) return this;

    const commits = inGroupsOf(SESSIONS_PER_COMMIT, news).map((group): NewCommit => ({
      author: TOOL_AUTHOR,
      time: new Date(),
      message: `Fold ${counted(group.length, 'session')}`,
      merges: group.flatMap(({ fresh }) => fresh),
      changes: [
        FORMAT_FILE,
        ...group.map(({ slug, tips }) => ({ path: idPath(slug), content: `${tips.join('\n')}\n` })),
      ],
    }));
    const parents = this.tip ? [this.tip] : [];
    const [tip = ''] = await writeCommits(repository, [{ parents, commits }]);
    return Archive.open(repository.objects, '', this.month, tip);
  }

  /** A new history, in which these sessions have these tips, or none. */
  async rewritten(repository: Repository, replacements: ArchiveEntries): Promise<Archive> {
    if (replacements.size === 0) return this;
    const entries = new Map([...(await this.entries()), ...replacements]);
    return Archive.empty(repository.objects, this.month).with(repository, entries);
  }

  private async entriesOf(slugs: readonly string[]): Promise<ArchiveEntries> {
    const entries = slugs.map(async (slug) => [slug, await this.tipsOf(slug)] as const);
    return new Map(await Promise.all(entries));
  }
}

export async function openArchives(
  objects: ObjectReader,
  { namespace, archives }: Pick<RefSet, 'namespace' | 'archives'>,
  onUnreadable?: (error: UnreadableRef) => void,
): Promise<Archive[]> {
  const opened = [...archives].map(([month, tip]) =>
    unlessUnreadable(Archive.open(objects, namespace, month, tip), onUnreadable),
  );
  return (await Promise.all(opened)).filter((archive) => archive !== undefined);
}

export async function archivedTips(archives: readonly Archive[], slug: string): Promise<string[]> {
  return (await Promise.all(archives.map((archive) => archive.tipsOf(slug)))).flat();
}

/** A session is folded into the month in which it started. */
export function monthOf({ date }: { date: string }): string {
  return date.slice(0, 'yyyy-mm'.length);
}
