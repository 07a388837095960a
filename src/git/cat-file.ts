import { BatchProcess, type AnswerParser } from './batch-process.js';
import {
  MAX_OBJECT_BYTES,
  type CommitInfo,
  type ObjectReader,
  type TreeEntry,
} from './object-reader.js';

interface GitObject {
  oid: string;
  type: string;
  content: Buffer;
}

const NEWLINE = 0x0a;
const SPACE = 0x20;
const FOUND = /^([0-9a-f]{40,64}) (\w+) (\d+)$/;

const parseAnswer: AnswerParser<GitObject | undefined> = (bytes) => {
  const headerEnd = bytes.indexOf(NEWLINE);
  if (headerEnd < 0) return { needs: bytes.length + 1 };
  const [, oid, type, size] = FOUND.exec(bytes.toString('latin1', 0, headerEnd)) ?? [];
  if (!oid || !type) return { answer: undefined, length: headerEnd + 1 };
  const end = headerEnd + 1 + Number(size);
  if (Number(size) > MAX_OBJECT_BYTES) return { answer: undefined, length: end + 1 };
  if (bytes.length <= end) return { needs: end + 1 };
  return { answer: { oid, type, content: bytes.subarray(headerEnd + 1, end) }, length: end + 1 };
};

function parseTree({ oid, content }: GitObject): TreeEntry[] {
  const idLength = oid.length / 2;
  const entries: TreeEntry[] = [];
  for (let start = 0; start < content.length;) {
    const modeEnd = content.indexOf(SPACE, start);
    const nameEnd = content.indexOf(0, modeEnd);
    if (modeEnd < 0 || nameEnd < 0) break;
    const mode = content.toString('latin1', start, modeEnd);
    entries.push({
      name: content.toString('utf8', modeEnd + 1, nameEnd),
      oid: content.toString('hex', nameEnd + 1, nameEnd + 1 + idLength),
      isTree: mode === '40000',
      isLink: mode === '160000',
    });
    start = nameEnd + 1 + idLength;
  }
  return entries;
}

function parseCommit(text: string): CommitInfo {
  const headerEnd = text.indexOf('\n\n');
  const headers = text.slice(0, headerEnd).split('\n');
  const valuesOf = (name: string) =>
    headers
      .filter((line) => line.startsWith(`${name} `))
      .map((line) => line.slice(name.length + 1));
  return {
    tree: valuesOf('tree')[0] ?? '',
    parents: valuesOf('parent'),
    message: text.slice(headerEnd + 2),
  };
}

/** Reads a repository's objects through one `git cat-file`, however many are asked for. */
export class CatFile implements ObjectReader {
  private readonly process: BatchProcess<GitObject | undefined>;

  constructor(gitDirectory: string) {
    // Unbuffered, git would write each answer in three pieces, and wake us for each.
    const args = ['cat-file', '--batch-command', '--buffer'];
    this.process = new BatchProcess(gitDirectory, args, parseAnswer, 'flush\n');
  }

  async readBlob(root: string, path?: string): Promise<Buffer | undefined> {
    const object = await this.read(path ? `${root}:${path}` : root);
    return object?.type === 'blob' ? object.content : undefined;
  }

  async readTree(root: string, path = ''): Promise<TreeEntry[]> {
    const object = await this.read(`${root}:${path}`);
    return object?.type === 'tree' ? parseTree(object) : [];
  }

  async readCommit(oid: string): Promise<CommitInfo | undefined> {
    const object = await this.read(oid);
    return object?.type === 'commit' ? parseCommit(object.content.toString()) : undefined;
  }

  /** The object that a ref points at now. */
  async resolve(ref: string): Promise<string | undefined> {
    return (await this.read(ref))?.oid;
  }

  close(): void {
    this.process.close();
  }

  private async read(name: string): Promise<GitObject | undefined> {
    // A line break would count as two requests and shift every later answer.
    if (/[\n\r\0]/.test(name)) return undefined;
    return this.process.ask(`contents ${name}\n`);
  }
}
