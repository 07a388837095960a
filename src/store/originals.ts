/** The agents' own files, redacted: a parentless commit a session, on a ref that no sync knows. */
import { StringDecoder } from 'node:string_decoder';
import * as z from 'zod/mini';
import { shortHash } from '../base/hash.js';
import { escapeSessionId, type SessionKey } from '../events/session-key.js';
import { writeCommit, type FileChange } from '../git/fast-import.js';
import { listRefs, retryOnRace, updateRefs } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { FORMAT_VERSION, MAX_BLOB_BYTES, TOOL_AUTHOR, toStoredJson } from './layout.js';
import { parseVersioned, unlessUnreadable } from './stored-json.js';
import type { Tombstones } from './tombstones.js';

/** Outside `refs/backstory/`, so that no refspec for those carries it along. */
export const RAW_NAMESPACE = 'refs/backstory-raw';
const MANIFEST = 'raw.json';

const manifestSchema = z.object({
  agent: z.string(),
  id: z.string(),
  files: z.array(z.object({ name: z.string(), size: z.number() })),
});

export interface OriginalFile {
  name: string;
  /** Characters before redaction, by which a later version is told from an earlier one. */
  size: number;
}

export class StoredOriginal {
  private constructor(
    private readonly repository: Repository,
    readonly tip: string,
    readonly key: SessionKey,
    readonly files: readonly OriginalFile[],
  ) {}

  /** Throws `UnreadableRef`. */
  static async at(repository: Repository, ref: string, tip: string): Promise<StoredOriginal> {
    const blob = await repository.objects.readBlob(tip, MANIFEST);
    const { agent, id, files } = parseVersioned(manifestSchema, blob, ref);
    return new StoredOriginal(repository, tip, { agent, id }, files);
  }

  static async of(repository: Repository, key: SessionKey): Promise<StoredOriginal | undefined> {
    const tip = await repository.objects.resolve(rawRef(key));
    return tip === undefined ? undefined : StoredOriginal.at(repository, rawRef(key), tip);
  }

  async *bytes({ name }: OriginalFile): AsyncGenerator<Buffer> {
    const { objects } = this.repository;
    for (const { oid } of await objects.readTree(this.tip, folderOf(name))) {
      yield (await objects.readBlob(oid)) ?? Buffer.alloc(0);
    }
  }

  async hasLine(accepts: (line: string) => boolean): Promise<boolean> {
    for (const file of this.files) {
      const decoder = new StringDecoder();
      let unfinished = '';
      for await (const bytes of this.bytes(file)) {
        const lines = (unfinished + decoder.write(bytes)).split('\n');
        unfinished = lines.pop() ?? '';
        if (lines.some(accepts)) return true;
      }
    }
    return false;
  }
}

/** Puts these files in place of those of the same names, and keeps the others. */
export async function storeOriginal(
  repository: Repository,
  key: SessionKey,
  earlier: StoredOriginal | undefined,
  files: readonly (OriginalFile & { lines: Iterable<string> })[],
): Promise<void> {
  const kept = (earlier?.files ?? []).filter((old) => !files.some(({ name }) => name === old.name));
  const keptFolders = new Set(kept.map(({ name }) => folderOf(name)));
  const entries = earlier ? await repository.objects.readTree(earlier.tip) : [];
  const listed = [...kept, ...files].map(({ name, size }) => ({ name, size }));
  const failures: unknown[] = [];

  function* changes(): Generator<FileChange> {
    const content = toStoredJson({ format: FORMAT_VERSION, ...key, files: listed });
    yield { path: MANIFEST, content };
    for (const { name, oid } of entries) {
      if (keptFolders.has(name)) yield { path: name, oid, isTree: true };
    }
    try {
      for (const { name, lines } of files) yield* blobsOf(folderOf(name), lines);
    } catch (error) {
      // Thrown here, it would surface inside the pipe to git.
      failures.push(error);
    }
  }
  const commit = { author: TOOL_AUTHOR, time: new Date(), message: 'Keep an original' };
  const to = await writeCommit(repository, [], { ...commit, changes: changes() });
  if (failures.length > 0) throw failures[0];
  await updateRefs(repository, [{ ref: rawRef(key), from: earlier?.tip, to }]);
}

export async function listOriginals(repository: Repository): Promise<StoredOriginal[]> {
  const refs = [...(await listRefs(repository, RAW_NAMESPACE))];
  const opened = refs.map(([ref, tip]) =>
    unlessUnreadable(StoredOriginal.at(repository, ref, tip)),
  );
  return (await Promise.all(opened)).filter((original) => original !== undefined);
}

/** An original cannot be cut at a time, so any tombstone takes all of it. */
export function dropBuriedOriginals(
  repository: Repository,
  tombstones: Pick<Tombstones, 'of'>,
): Promise<void> {
  return retryOnRace(async () => {
    const buried = [];
    for (const [ref, from] of await listRefs(repository, RAW_NAMESPACE)) {
      const slug = ref.slice(RAW_NAMESPACE.length + 1).replace('/', '.');
      if (await tombstones.of(slug)) buried.push({ ref, from, to: undefined });
    }
    await updateRefs(repository, buried);
  });
}

function rawRef({ agent, id }: SessionKey): string {
  return `${RAW_NAMESPACE}/${agent}/${escapeSessionId(id)}`;
}

/** The agent's name for a file might be one that git refuses. */
function folderOf(name: string): string {
  return shortHash(name, 16);
}

function* blobsOf(folder: string, lines: Iterable<string>): Generator<FileChange> {
  let count = 0;
  const blob = (content: Buffer) => {
    return { path: `${folder}/${String(count++).padStart(6, '0')}`, content };
  };
  let pending: Buffer[] = [];
  let size = 0;
  for (const line of lines) {
    const bytes = Buffer.from(`${line}\n`);
    pending.push(bytes);
    size += bytes.length;
    if (size < MAX_BLOB_BYTES) continue;
    let rest = Buffer.concat(pending);
    for (; rest.length >= MAX_BLOB_BYTES; rest = rest.subarray(MAX_BLOB_BYTES)) {
      yield blob(rest.subarray(0, MAX_BLOB_BYTES));
    }
    pending = [rest];
    size = rest.length;
  }
  yield blob(Buffer.concat(pending));
}
