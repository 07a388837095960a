/** Finds a checkout's `.gitignore` and `.env` files, in whichever folder they lie. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { changeMark } from '../../base/private-files.js';

const IGNORE_FILE = '.gitignore';
const DOTENV_GLOBS = ['.env*', '*.env', '.flaskenv', '.dev.vars*'];
const DOTENV_NAME = /^\.(?:env|flaskenv$|dev\.vars)|\.env$/;
const MAX_FILE_BYTES = 1024 * 1024;
/** A hook looks at each of these on every call. */
const SHALLOWEST_FOLDERS = 50;
const NEVER_ENTERED = ['.git', 'node_modules'];
const LISTING_DEADLINE_MS = 5000;

/** Paths are from the checkout's root, which is `.`. */
export interface RuleFiles {
  files: string[];
  /** The folders that were looked into, each with its mark at the time. */
  folders: [path: string, mark: string][];
}

function isRuleFile(path: string): boolean {
  const name = posix.basename(path);
  return name === IGNORE_FILE || DOTENV_NAME.test(name);
}

/** The walk is short, and enters ignored folders and submodules. In a larger tree, git adds the rest. */
export async function findRuleFiles(workTree: string): Promise<RuleFiles> {
  const walked = withNewRuleFiles(workTree, { files: [], folders: [] });
  if (walked.folders.length < SHALLOWEST_FOLDERS) return walked;
  const { tryGit } = await import('../../git/run.js');
  const globs = [IGNORE_FILE, ...DOTENV_GLOBS];
  const args = [
    ...['ls-files', '-z', '--cached', '--others', '--exclude-standard'],
    ...globs.map((glob) => `--exclude=!${glob}`),
    ...['--', ...globs.map((glob) => `:(glob)**/${glob}`)],
  ];
  const { stdout } = await tryGit(workTree, args, { deadlineMs: LISTING_DEADLINE_MS });
  const listed = stdout.split('\0').filter(isRuleFile);
  return { ...walked, files: [...new Set([...walked.files, ...listed])] };
}

/** Looks again into those of the shallowest folders that have changed, and into the folders `near`. */
export function withNewRuleFiles(
  workTree: string,
  known: RuleFiles,
  near: readonly string[] = [],
): RuleFiles {
  const files = new Set(known.files);
  const folders = new Map([['.', ''], ...known.folders]);
  // The map grows as it is walked, so the walk is breadth first.
  for (const [folder, earlierMark] of folders) {
    const mark = changeMark(`${workTree}/${folder}`);
    if (mark === earlierMark) continue;
    folders.set(folder, mark);
    for (const entry of entriesOf(join(workTree, folder))) {
      const path = posix.join(folder, entry.name);
      if (!entry.isDirectory()) {
        if (isRuleFile(path)) files.add(path);
      } else if (folders.size < SHALLOWEST_FOLDERS && !NEVER_ENTERED.includes(entry.name)) {
        if (!folders.has(path)) folders.set(path, '');
      }
    }
  }
  for (const folder of near.filter((each) => !folders.has(each))) {
    const paths = entriesOf(join(workTree, folder)).map(({ name }) => posix.join(folder, name));
    for (const path of paths.filter(isRuleFile)) files.add(path);
  }
  return { files: [...files], folders: [...folders] };
}

export function isIgnoreFile(path: string): boolean {
  return posix.basename(path) === IGNORE_FILE;
}

/** What we may not read, neither git nor the agent could. */
export function readRuleFile(path: string): string | undefined {
  try {
    // Secret managers mount `.env` as a pipe, and reading one would block.
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
