import { baseName, counted } from '../base/text.js';
import { timeSchema } from '../events/schema.js';
import { writeCommit, type FileChange } from '../git/fast-import.js';
import type { ObjectReader } from '../git/object-reader.js';
import type { Repository } from '../git/repository.js';
import { TreeView } from '../git/tree-view.js';
import { hashedName } from './index/paths.js';
import { FORMAT_FILE, NAMESPACE, TOMBSTONES, TOOL_AUTHOR } from './layout.js';
import { versionedTree } from './stored-json.js';

/**
 * A tombstone is the time through which a session's events are deleted. A purge is this value,
 * which sorts after every time. So of two tombstones, the greater always wins.
 */
export const PURGED = 'purged';

const HASHED_NAME = /^[0-9a-f]{32}$/;

export function later(a: string | undefined, b: string | undefined): string | undefined {
  return a === undefined || (b !== undefined && b > a) ? b : a;
}

export function tombstonePath(hashed: string, kind: 'purged' | 'cleaned'): string {
  return `${kind}/${hashed.slice(0, 2)}/${hashed}`;
}

/** What was deleted. Sessions are named by `hashedName`. */
export class Tombstones {
  constructor(
    readonly tree: TreeView,
    readonly tip?: string,
  ) {}

  /** Throws `UnreadableRef`. Without a commit there are none. */
  static async open(objects: ObjectReader, tip: string | undefined, namespace = NAMESPACE) {
    const tree = tip && (await versionedTree(objects, `${namespace}/${TOMBSTONES}`, tip));
    return new Tombstones(new TreeView(objects, tree), tip);
  }

  static none(objects: ObjectReader): Tombstones {
    return new Tombstones(new TreeView(objects, undefined));
  }

  async of(slug: string): Promise<string | undefined> {
    return this.tree.oid === undefined ? undefined : this.ofHashed(hashedName(slug));
  }

  async ofHashed(hashed: string): Promise<string | undefined> {
    if (await this.tree.entry(tombstonePath(hashed, 'purged'))) return PURGED;
    const through = await this.tree.text(tombstonePath(hashed, 'cleaned'));
    return timeSchema.safeParse(through?.trim()).data;
  }

  /** Hashed names. */
  all(): Promise<string[]> {
    return namesIn(this.tree, undefined);
  }

  async purged(): Promise<string[]> {
    return namesIn(await this.tree.subtree('purged'), undefined);
  }

  /** Those that delete more than `other` does, by hashed name. */
  async beyond(other: Tombstones): Promise<Map<string, string>> {
    const found = new Map<string, string>();
    const compare = async (hashed: string) => {
      const [ours, theirs = ''] = await Promise.all([
        this.ofHashed(hashed),
        other.ofHashed(hashed),
      ]);
      if (ours !== undefined && ours > theirs) found.set(hashed, ours);
    };
    await Promise.all((await namesIn(this.tree, other.tree)).map(compare));
    return found;
  }

  /** Writes a commit on top of this one, unless the additions delete nothing more. Moves no ref. */
  async with(repository: Repository, additions: Iterable<[string, string]>): Promise<Tombstones> {
    const news = new Map<string, string>();
    for (const [hashed, through] of additions) {
      const known = later(news.get(hashed), await this.ofHashed(hashed)) ?? '';
      if (through > known) news.set(hashed, through);
    }
    if (news.size === 0) return this;
    const tip = await writeCommit(repository, this.tip ? [this.tip] : [], {
      author: TOOL_AUTHOR,
      time: new Date(),
      message: `Add ${counted(news.size, 'tombstone')}`,
      changes: [FORMAT_FILE, ...[...news].flatMap(filesOf)],
    });
    return Tombstones.open(repository.objects, tip);
  }
}

function filesOf([hashed, through]: [string, string]): FileChange[] {
  const cleaned = tombstonePath(hashed, 'cleaned');
  if (through !== PURGED) return [{ path: cleaned, content: `${through}\n` }];
  return [
    { path: cleaned, remove: true },
    { path: tombstonePath(hashed, 'purged'), content: '' },
  ];
}

async function namesIn(tree: TreeView, since: TreeView | undefined): Promise<string[]> {
  const files = await tree.changedSince(since);
  return files.map(({ path }) => baseName(path)).filter((name) => HASHED_NAME.test(name));
}
