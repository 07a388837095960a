import { distinct } from '../../base/groups.js';
import { counted } from '../../base/text.js';
import { commitsTouching } from '../../git/history.js';
import { listRefs, retryOnRace, updateRefs } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { TreeView } from '../../git/tree-view.js';
import { CacheFile } from '../cache-file.js';
import { MEMORY, NAMESPACE, REMOTES_NAMESPACE } from '../layout.js';
import { noteRecordedHere, ownershipTest } from '../ownership.js';
import type { Fields } from './fields.js';
import {
  emptyLog,
  isRemoved,
  mergeLogs,
  reduce,
  withOperation,
  withRemoval,
  type Item,
  type ItemLog,
  type Removal,
} from './log.js';
import { itemFolder, MemoryTree } from './tree.js';

export interface ItemChange {
  id: string;
  /** A word for the history, such as `add` or `accept`. */
  action: string;
  set: Fields;
}

export interface MemoryContents {
  items: Item[];
  removed: (Omit<Removal, 'operations'> & { id: string })[];
}

const MEMORY_REF = `${NAMESPACE}/${MEMORY}`;

/** The learnings and work of one repository: a project, or the user's global one. */
export class MemoryStore {
  private isOwn: ReturnType<typeof ownershipTest> | undefined;

  constructor(
    readonly repository: Repository,
    private readonly user: string,
  ) {}

  isVouchedByUser({ vouchedBy }: Pick<Item, 'vouchedBy'>): boolean {
    const isOwn = (this.isOwn ??= ownershipTest(this.repository, this.user));
    return vouchedBy.some((voucher) => isOwn(voucher, voucher));
  }

  /** Reads only the items that changed since the last time. */
  async contents(): Promise<MemoryContents> {
    const memory = await this.current();
    const cache = new CacheFile<MemoryContents & { tree?: string }>(this.repository, 'memory');
    const cached = cache.read();
    if (cached && cached.tree === memory.tree.oid) return cached;

    const earlier = new MemoryTree(new TreeView(this.repository.objects, cached?.tree));
    // Git may have collected that tree since.
    const last = (await earlier.tree.list('')).size > 0 ? cached : undefined;
    const changed = new Set([
      ...(await memory.idsChanged(earlier)),
      ...(await earlier.idsChanged(memory)),
    ]);
    const logs = await memory.logs(changed);
    const isSame = ({ id }: { id: string }) => !changed.has(id);
    const contents = {
      items: (last?.items ?? []).filter(isSame).concat(distinct(logs.map(reduce))),
      removed: (last?.removed ?? []).filter(isSame).concat(logs.filter(isRemoved).flatMap(noteOf)),
    };
    if (memory.tip ?? cached) cache.write({ ...contents, tree: memory.tree.oid });
    return contents;
  }

  /** Appends one operation to each item, in one commit. */
  change(changes: readonly ItemChange[]): Promise<void> {
    const [first] = changes;
    const subject = changes.length === 1 ? first?.id : counted(changes.length, 'item');
    return this.write(`${first?.action ?? ''} ${subject ?? ''}`, async (memory, at) => {
      const logs = new Map<string, ItemLog>();
      for (const stored of await memory.logs(distinct(changes.map(({ id }) => id)))) {
        // An item that comes back brings its past along.
        logs.set(stored.id, isRemoved(stored) ? await this.history(stored.id) : stored);
      }
      const names = changes.map(({ id, action, set }) => {
        const log = withOperation(logs.get(id) ?? emptyLog(id), { at, by: this.user, action, set });
        logs.set(id, log);
        return [...log.files.keys()].at(-1) ?? '';
      });
      noteRecordedHere(this.repository, names);
      this.isOwn = undefined;
      return [...logs.values()];
    });
  }

  /** Takes items out of the tree, by id and with the reason. The history keeps them. */
  remove(reasons: ReadonlyMap<string, string>): Promise<void> {
    return this.write(`sweep ${counted(reasons.size, 'item')}`, async (memory, at) => {
      const logs = await memory.logs(reasons.keys());
      return logs.map((log) =>
        withRemoval(log, { reason: reasons.get(log.id) ?? '', at, by: this.user }),
      );
    });
  }

  /** An item's whole log, also once it was removed, from our history and our remotes'. */
  async history(id: string): Promise<ItemLog> {
    let log = await (await this.current()).log(id);
    const wanted = log.removal?.operations ?? [];
    if (wanted.every((name) => log.files.has(name))) return log;

    const { objects } = this.repository;
    const refs = await listRefs(this.repository, MEMORY_REF, `${REMOTES_NAMESPACE}/*/${MEMORY}`);
    for (const commit of await commitsTouching(
      this.repository,
      [...refs.values()],
      itemFolder(id),
    )) {
      const { files } = await new MemoryTree(new TreeView(objects, commit)).log(id);
      // Only what the removal names: an untrusted remote's history may hold more.
      log = mergeLogs(log, {
        id,
        files: new Map([...files].filter(([name]) => wanted.includes(name))),
      });
    }
    return log;
  }

  private async current(): Promise<MemoryTree> {
    const { objects } = this.repository;
    return MemoryTree.open(objects, await objects.resolve(MEMORY_REF));
  }

  private write(message: string, logsFor: (memory: MemoryTree, at: string) => Promise<ItemLog[]>) {
    return retryOnRace(async () => {
      const memory = await this.current();
      const logs = await logsFor(memory, new Date().toISOString());
      const subject = message.charAt(0).toUpperCase() + message.slice(1);
      const { tip } = await memory.with(this.repository, logs, {
        message: subject,
        author: this.user,
      });
      await updateRefs(this.repository, [{ ref: MEMORY_REF, from: memory.tip, to: tip }]);
    });
  }
}

function noteOf({ id, removal }: ItemLog): MemoryContents['removed'] {
  return removal ? [{ id, reason: removal.reason, at: removal.at, by: removal.by }] : [];
}
