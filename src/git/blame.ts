import { isUtf16, linesOfBytes } from '../base/file-text.js';
import type { Commit } from './commits.js';
import type { Repository } from './repository.js';
import { splitOutput, tryGit } from './run.js';

export interface BlamedLine {
  text: string;
  /** Undefined while the line is not committed. */
  commit: Omit<Commit, 'parents'> | undefined;
  /** The file that it was in then. */
  path: string;
  /** The file before that commit, as `<commit> <path>`. */
  previous?: string;
}

type Origin = Omit<BlamedLine, 'text'>;

/** Each line of the file in the work tree. Undefined if git does not track it. */
export async function blame(repository: Repository, path: string) {
  const args = ['blame', '--porcelain', '-w', '-M', '-C', '--no-textconv', '--ignore-revs-file='];
  const result = await tryGit(repository.directory, [...args, '--', path], {
    config: ['core.quotePath=false'],
  });
  if (result.status !== 0) return undefined;

  const lines: BlamedLine[] = [];
  const origins = new Map<string, Origin>();
  let headers = new Map<string, string>();
  for (const line of splitOutput(result.stdout)) {
    if (line.startsWith('\t')) {
      const sha = headers.get('sha') ?? '';
      const origin = originOf(headers, path, origins.get(sha));
      origins.set(sha, origin);
      lines.push({ text: line.slice(1).replace(/\r$/, ''), ...origin });
      headers = new Map();
    } else {
      const space = line.indexOf(' ');
      if (headers.size === 0) headers.set('sha', line.slice(0, space));
      else headers.set(line.slice(0, space), line.slice(space + 1));
    }
  }
  return lines;
}

/**
 * Git reads a file as bytes, and ends a line at each 0x0A, unless `working-tree-encoding` tells it
 * better. `lines` are those of the same `bytes`, decoded.
 */
export function withTextOf(bytes: Buffer, lines: readonly string[], blamed: BlamedLine[]) {
  if (!blamed.some(({ text }) => /[\0\r\uFFFD]/.test(text))) return blamed;
  const isWide = isUtf16(bytes);
  let position = 0;
  return lines.flatMap((text) => {
    const line = blamed[Math.min(position, blamed.length - 1)];
    position += 1 + (isWide ? Buffer.from(text, 'utf16le').filter(isLineFeed).length : 0);
    return line ? { ...line, text } : [];
  });
}

function isLineFeed(byte: number): boolean {
  return byte === 0x0a;
}

/** The names that a file has had, which blame loses when a rename also reformats. */
export async function earlierNames(repository: Repository, path: string): Promise<string[]> {
  const args = [
    'log',
    '--follow',
    '--no-show-signature',
    '--diff-filter=R',
    '--format=',
    '--name-status',
    '-z',
  ];
  const { stdout } = await tryGit(repository.directory, [...args, '--', `:(literal)${path}`]);
  return splitOutput(stdout, '\0').filter((_, position) => position % 3 === 1);
}

/** The lines of a `previous` file. None if it cannot be read. */
export async function linesBefore(repository: Repository, previous: string): Promise<string[]> {
  const space = previous.indexOf(' ');
  const bytes = await repository.objects.readBlob(
    previous.slice(0, space),
    previous.slice(space + 1),
  );
  return (bytes && linesOfBytes(bytes)) ?? [];
}

/** Git describes a commit once, and names the file again only where that commit gave several. */
function originOf(headers: ReadonlyMap<string, string>, path: string, known?: Origin): Origin {
  if (known && !headers.has('filename')) return known;
  return {
    commit: known ? known.commit : commitOf(headers),
    path: unquoted(headers.get('filename') ?? path),
    previous: headers.get('previous')?.replace(/(?<= ).*/s, unquoted),
  };
}

function commitOf(headers: ReadonlyMap<string, string>): BlamedLine['commit'] {
  const field = (name: string) => headers.get(name) ?? '';
  if (/^0+$/.test(field('sha'))) return undefined;
  return {
    sha: field('sha'),
    author: `${field('author')} ${field('author-mail')}`,
    authoredAt: Number(field('author-time')) * 1000,
    committedAt: Number(field('committer-time')) * 1000,
    subject: field('summary'),
  };
}

const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  t: '\t',
  n: '\n',
  v: '\v',
  f: '\f',
  r: '\r',
};

/** Git quotes a name that holds a quote, a backslash or a control character, as C would. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, escape: string) =>
      escape.length > 1 ? String.fromCharCode(parseInt(escape, 8)) : (ESCAPES[escape] ?? escape),
    );
}
