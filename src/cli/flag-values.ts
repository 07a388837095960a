import { extname } from 'node:path';
import { UsageError } from '../base/errors.js';

/** The value of a flag that takes a whole number. */
export function countOf(flag: string, value: string | undefined, least = 1): number | undefined {
  if (value === undefined) return undefined;
  if (/^\s*\d+\s*$/.test(value) && Number(value) >= least) return Number(value);
  throw new UsageError(`${flag} takes a whole number of ${least} or more, not "${value}".`);
}

const FORMATS_BY_ENDING: Partial<Record<string, string>> = {
  '.html': 'html',
  '.json': 'json',
  '.md': 'markdown',
  '.sarif': 'sarif',
};

/** The format that a file's name asks for, where --format is not given. */
export function formatOfFile(name = ''): string {
  return FORMATS_BY_ENDING[extname(name).toLowerCase()] ?? 'text';
}
