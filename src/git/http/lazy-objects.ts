import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CommitInfo, ObjectReader, TreeEntry } from '../object-reader.js';
import { ScratchStore } from './scratch-store.js';
import type { Extent } from './upload-pack.js';

type Download = (oids: readonly string[], extent: Extent) => Promise<void>;

/** Reads a remote's objects one level at a time. What is asked for together travels together. */
export class LazyObjects implements ObjectReader {
  private wanted = new Set<string>();
  private next: Promise<void> | undefined;
  private underWay: Promise<unknown> = Promise.resolve();
  private readonly whole = new Set<string>();
  private readonly trees = new Map<string, Promise<TreeEntry[]>>();

  constructor(
    private readonly store: ScratchStore,
    private readonly download: Download,
  ) {}

  /** For trees of which everything will be read. */
  async fetchWhole(oids: readonly string[]): Promise<void> {
    const missing = oids.filter((oid) => !this.whole.has(oid));
    if (missing.length > 0) await this.download(missing, 'tree');
    for (const oid of missing) this.whole.add(oid);
  }

  async readBlob(root: string, path = ''): Promise<Buffer | undefined> {
    const oid = await this.find(root, path);
    return oid === undefined ? undefined : this.store.readBlob(await this.held(oid));
  }

  async readTree(root: string, path = ''): Promise<TreeEntry[]> {
    const oid = await this.find(root, path);
    return oid === undefined ? [] : this.entriesOf(oid);
  }

  async readCommit(oid: string): Promise<CommitInfo | undefined> {
    return this.store.readCommit(await this.held(oid));
  }

  private async find(root: string, path: string): Promise<string | undefined> {
    let oid: string | undefined = root;
    for (const name of path.split('/').filter(Boolean)) {
      const entries: TreeEntry[] = oid ? await this.entriesOf(oid) : [];
      oid = entries.find((entry) => entry.name === name && !entry.isLink)?.oid;
    }
    return oid;
  }

  private entriesOf(oid: string): Promise<TreeEntry[]> {
    const read = async () => {
      const tree = (await this.readCommit(oid))?.tree ?? oid;
      return this.store.readTree(await this.held(tree));
    };
    const entries = this.trees.get(oid) ?? read();
    this.trees.set(oid, entries);
    return entries;
  }

  private async held(oid: string): Promise<string> {
    if (this.store.has(oid)) return oid;
    this.wanted.add(oid);
    await (this.next ??= this.fetchWanted());
    return oid;
  }

  private async fetchWanted(): Promise<void> {
    await this.underWay;
    await nextTurn();
    const missing = [...this.wanted].filter((oid) => !this.store.has(oid));
    this.wanted = new Set();
    this.next = undefined;
    if (missing.length === 0) return;
    const fetching = this.download(missing, 'alone');
    this.underWay = fetching.catch(() => undefined);
    await fetching;
  }
}
