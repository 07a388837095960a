import { indexPack, readBlob, readCommit, readTree, type PromiseFsClient } from 'isomorphic-git';
import type { CommitInfo, ObjectReader, TreeEntry } from '../object-reader.js';

/** As much of a file system as isomorphic-git needs to index and read packs. */
function memoryFiles(files: Map<string, Uint8Array>): PromiseFsClient {
  const missing = () => Promise.reject(ABSENT);
  const namesIn = (folder: string) =>
    [...files.keys()]
      .filter((path) => path.startsWith(`${folder}/`))
      .map((path) => path.slice(folder.length + 1));
  const stat = (path: string) =>
    Promise.resolve({ isFile: () => files.has(path), isDirectory: () => !files.has(path) });
  return {
    promises: {
      readFile: (path: string) => (files.has(path) ? Promise.resolve(files.get(path)) : missing()),
      writeFile: (path: string, content: Uint8Array) => Promise.resolve(files.set(path, content)),
      readdir: (folder: string) => Promise.resolve(namesIn(folder)),
      stat,
      lstat: stat,
      unlink: missing,
      mkdir: missing,
      rmdir: missing,
      readlink: missing,
      symlink: missing,
    },
  };
}

const ABSENT = Object.assign(new Error('no such file'), { code: 'ENOENT' });

/** The arguments that have isomorphic-git read one pack. */
interface PackPlace {
  fs: ReturnType<typeof memoryFiles>;
  gitdir: string;
  cache: object;
}

const GIT_DIRECTORY = '/scratch';
const PACK_PATH = 'objects/pack/fetched.pack';

/**
 * Fetched packs. They stay in memory, where isomorphic-git would hold them anyway, so that not even
 * a killed process leaves a team's sessions on the disk.
 */
export class ScratchStore implements ObjectReader {
  private readonly places = new Map<string, PackPlace>();
  private closedBy: Error | undefined;

  /** A path can be read only from a pack that holds all of it. */
  async add(pack: Buffer): Promise<void> {
    const fs = memoryFiles(new Map([[`${GIT_DIRECTORY}/${PACK_PATH}`, pack]]));
    const place = { fs, gitdir: GIT_DIRECTORY, cache: {} };
    const { oids } = await indexPack({ ...place, dir: GIT_DIRECTORY, filepath: PACK_PATH });
    for (const oid of oids) if (!this.has(oid)) this.places.set(oid, place);
  }

  has(oid: string): boolean {
    return this.placeOf(oid) !== undefined;
  }

  async readBlob(root: string, path?: string): Promise<Buffer | undefined> {
    const filepath = path || undefined;
    const found = await this.read(root, (place) => readBlob({ ...place, oid: root, filepath }));
    return found && Buffer.from(found.blob);
  }

  async readTree(root: string, path?: string): Promise<TreeEntry[]> {
    const filepath = path || undefined;
    const found = await this.read(root, (place) => readTree({ ...place, oid: root, filepath }));
    const entries = found?.tree ?? [];
    return entries.map(({ path: name, oid, type }) => ({
      name,
      oid,
      isTree: type === 'tree',
      isLink: type === 'commit',
    }));
  }

  async readCommit(oid: string): Promise<CommitInfo | undefined> {
    const found = await this.read(oid, (place) => readCommit({ ...place, oid }));
    if (found?.oid !== oid) return undefined;
    const { tree, parent, message } = found.commit;
    return { tree, parents: parent, message };
  }

  /** Frees the packs. Whatever is asked afterwards fails with `reason`. */
  close(reason: Error): void {
    this.closedBy = reason;
    this.places.clear();
  }

  assertOpen(): void {
    if (this.closedBy) throw this.closedBy;
  }

  private placeOf(oid: string): PackPlace | undefined {
    this.assertOpen();
    return this.places.get(oid);
  }

  /** isomorphic-git throws for what is absent, malformed or of another type. */
  private async read<Found>(oid: string, reading: (place: PackPlace) => Promise<Found>) {
    const place = this.placeOf(oid);
    return place && reading(place).catch(() => undefined);
  }
}
