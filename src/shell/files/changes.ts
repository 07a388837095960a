import { baseName, wordSet } from '../../base/text.js';
import { hasShortOption, operands } from '../arguments.js';
import { literalPath } from '../paths.js';
import type { Segment, Word } from '../segment.js';
import { destinations, inPlaceEdit } from './writes.js';

export interface ShellChange {
  path: string;
  op: 'edit' | 'write' | 'delete';
  /** The added text, when the command spells it out. */
  content?: string;
}

type Change = Omit<ShellChange, 'path'> & { target: Word };

/** What these send to a file is its content. What others send is a log. */
const AUTHORS = wordSet('cat echo printf tee sed awk head tail jq yq sort envsubst');
const TARGET_OPTIONS = wordSet('-t --target-directory');
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', '\\': '\\' };

/** What the command changes if it succeeds, as far as its literal words tell. */
export function fileChanges(segments: readonly Segment[]): ShellChange[] {
  return segments.flatMap((segment, index) => {
    if (segment.conditional || segment.remote) return [];
    const changes = [...programChanges(segment), ...outputChanges(segments, index)];
    return changes.flatMap(({ target, ...change }) => {
      const path = literalPath(segment.directory, target);
      return path && !path.startsWith('/dev/') ? { path, ...change } : [];
    });
  });
}

function programChanges(segment: Segment): Change[] {
  const isGit = segment.program === 'git';
  const verb = isGit ? segment.args[0] : segment.program;
  if (verb === 'sed' || verb === 'perl') {
    return (inPlaceEdit(segment)?.files ?? []).map((target) => ({ target, op: 'edit' }));
  }
  if (verb !== 'rm' && verb !== 'unlink' && verb !== 'mv' && verb !== 'cp') return [];
  const { args } = segment;
  if (args.includes('--cached') || args.includes('--dry-run')) return [];
  if (isGit && hasShortOption(args, 'n')) return [];

  const words = (isGit ? segment.words.slice(1) : segment.words).map((word) =>
    segment.wrappers.includes('xargs') ? { ...word, literal: false } : word,
  );
  if (verb === 'mv' || verb === 'cp') return transferChanges(words, verb === 'mv');
  return operands(words).map((target) => ({ target, op: 'delete' }));
}

function transferChanges(words: readonly Word[], moves: boolean): Change[] {
  const sources = operands(words, TARGET_OPTIONS);
  const named = words.find((_, index) => TARGET_OPTIONS.has(words[index - 1]?.value ?? ''));
  const destination = named ?? sources.pop();
  if (!destination) return [];
  const isDirectory =
    named !== undefined || sources.length > 1 || /(?:^|\/)\.{0,2}$|^~$/.test(destination.value);
  return sources.flatMap((source): Change[] => {
    const inside = {
      ...destination,
      value: `${destination.value}/${baseName(source.value)}`,
      literal: destination.literal && source.literal,
    };
    // Several files may hide behind a glob, and then the destination is a directory.
    const target = isDirectory || source.value.includes('*') ? inside : destination;
    const write: Change = { target, op: 'write' };
    return moves ? [{ target: source, op: 'delete' }, write] : [write];
  });
}

function outputChanges(segments: readonly Segment[], index: number): Change[] {
  const segment = segments[index];
  if (!segment || !AUTHORS.has(segment.program)) return [];
  const files = destinations(segment);
  if (files.length === 0) return [];

  const start = segment.heredoc || segment.before !== '|' ? index : segment.pipeStart;
  const [origin = segment, ...filters] = segments.slice(start, index + 1);
  if (!AUTHORS.has(origin.program)) return [];
  const unchanged = filters.every(({ program }) => program === 'tee');
  const content = unchanged ? printedText(origin) : undefined;
  return files.map(({ target, appends }) => {
    // The commands of a group share its redirect, so all but the first add to the file.
    const shared = segments[index - 1]?.redirects.some((redirect) => redirect.target === target);
    const op = appends || shared ? 'edit' : 'write';
    return content === undefined ? { target, op } : { target, op, content };
  });
}

function unescape(text: string): string {
  return text.replace(/\\([nt\\])/g, (whole, letter: string) => ESCAPES[letter] ?? whole);
}

/** What a segment prints, if that can be known without running it. */
function printedText({ program, args, words, heredoc }: Segment): string | undefined {
  if (program === 'tee' || (program === 'cat' && operands(words).length === 0)) {
    return heredoc?.literal ? heredoc.value : undefined;
  }
  if (!words.every((word) => word.literal)) return undefined;
  if (program === 'printf') return formatted(args);
  if (program !== 'echo') return undefined;
  const options = /^-[neE]+$/.exec(args[0] ?? '')?.[0] ?? '';
  const text = args.slice(options ? 1 : 0).join(' ');
  return (options.includes('e') ? unescape(text) : text) + (options.includes('n') ? '' : '\n');
}

const MAX_FORMATTED = 1_000_000;

function formatted(args: readonly string[]): string | undefined {
  const [format = '', ...values] = args[0] === '--' ? args.slice(1) : args;
  if (/%|\\[^nt]/.test(format.replace(/%[s%]|\\\\/g, ''))) return undefined;
  if (format.length * values.length > MAX_FORMATTED) return undefined;
  let used = 0;
  let text = '';
  // printf applies its format again while arguments remain.
  do {
    text += unescape(format).replace(/%[s%]/g, (it) =>
      it === '%%' ? '%' : (values[used++] ?? ''),
    );
  } while (used > 0 && used < values.length);
  return text;
}
