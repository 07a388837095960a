import { BackstoryError, messageOf } from '../../base/errors.js';
import { addressOf, type Credentials } from './address.js';
import { NotServed, TooLarge } from './failures.js';
import { LazyObjects } from './lazy-objects.js';
import { inflatedSize } from './pack-size.js';
import { ScratchStore } from './scratch-store.js';
import { UploadPack, type Extent, type Limits } from './upload-pack.js';

const DEFAULT_TIMEOUT_MS = 20_000;
const DEFAULT_MAX_BYTES = 256 * 1024 * 1024;
/** What is inflated may be this many times `maxBytes`. */
const INFLATION = 4;

/** A repository that is read over HTTP(S), with no git. It holds the objects that were fetched. */
export class RemoteRepository {
  readonly objects = new ScratchStore();
  /** Objects that may lack what they lead to. */
  private readonly parts = new ScratchStore();
  /** It holds the token, which logging a reader must not show. */
  readonly #server: UploadPack;
  private readonly left: { packed: number; inflated: number };

  private constructor(
    /** Fit to be shown. */
    readonly url: string,
    server: UploadPack,
    maxBytes: number,
  ) {
    this.#server = server;
    this.left = { packed: maxBytes, inflated: maxBytes * INFLATION };
  }

  static async connect(url: string, options: Credentials & Partial<Limits>) {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, maxBytes = DEFAULT_MAX_BYTES } = options;
    const address = addressOf(url, options);
    const server = await UploadPack.connect(address, { timeoutMs, maxBytes });
    return new RemoteRepository(address.url, server, maxBytes);
  }

  listRefs(...prefixes: string[]): Promise<Map<string, string>> {
    return this.#server.listRefs(prefixes);
  }

  /** Brings these commits with their trees, and no ancestors. All or none: throws `NotServed`. */
  async fetch(oids: readonly string[]): Promise<void> {
    const missing = [...new Set(oids)].filter((oid) => !this.objects.has(oid));
    if (missing.length > 0) await this.download(missing, 'tree');
  }

  /** As `fetch`, but one that is not served stops no other. Returns why, by id. */
  async fetchEach(oids: readonly string[]): Promise<Map<string, NotServed>> {
    try {
      await this.fetch(oids);
      return new Map();
    } catch (error) {
      if (!(error instanceof NotServed)) throw error;
      if (oids.length === 1) return new Map(oids.map((oid) => [oid, error]));
      const half = Math.ceil(oids.length / 2);
      const failed = await this.fetchEach(oids.slice(0, half));
      return new Map([...failed, ...(await this.fetchEach(oids.slice(half)))]);
    }
  }

  fetchWithHistory(oid: string): Promise<void> {
    return this.download([oid], 'history');
  }

  get servesAnyObject(): boolean {
    return this.#server.servesAnyObject;
  }

  /** A reader that fetches each object when it is asked for. Undefined where the host has no filters. */
  lazily(): LazyObjects | undefined {
    if (!this.servesAnyObject || !this.#server.can('filter')) return undefined;
    return new LazyObjects(this.parts, (oids, extent) => this.download(oids, extent, this.parts));
  }

  close(): void {
    const reason = new BackstoryError(`The reader of ${this.url} is closed.`, 'Open another.');
    this.#server.abort(reason);
    this.objects.close(reason);
    this.parts.close(reason);
  }

  private async download(
    oids: readonly string[],
    extent: Extent,
    objects = this.objects,
  ): Promise<void> {
    const { left, url } = this;
    objects.assertOpen();
    const pack = await this.#server.fetchPack(oids, extent, left.packed);
    try {
      const size = inflatedSize(pack, left.inflated);
      if (size > left.inflated) throw new TooLarge(url);
      await objects.add(pack);
      left.packed -= pack.length;
      left.inflated -= size;
    } catch (error) {
      if (error instanceof BackstoryError) throw error;
      throw new NotServed(`${url} sent objects that cannot be read: ${messageOf(error)}.`);
    }
  }
}
