import { posix } from 'node:path';
import type { Word } from './segment.js';

const MAX_PATH = 4096;

/** It starts at the root, at a home or at a drive, and not where the command runs. */
export function isRooted(path: string): boolean {
  return /^(?:[/~]|[A-Za-z]:[\\/])/.test(path);
}

/** `path` as seen from the starting directory; absent when `directory` is needed and unknown. */
export function joinPath(directory: string | undefined, path: string): string | undefined {
  const base = isRooted(path) ? '' : directory;
  if (base === undefined || base.length + path.length > MAX_PATH) return undefined;
  const whole = base === '' ? path : `${base}/${path}`;
  // Normalising would let `..` swallow the tilde.
  const joined = whole.startsWith('~/') ? `~/${posix.join(whole.slice(2))}` : posix.join(whole);
  if (joined === '.' || joined === './') return '';
  return joined.length > 1 && joined.endsWith('/') ? joined.slice(0, -1) : joined;
}

export function literalPath(directory: string | undefined, word: Word): string | undefined {
  return word.literal && word.value !== '' ? joinPath(directory, word.value) : undefined;
}
