import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix } from 'node:path';
import { isWithin, normalizePath, resolveFrom } from '../base/portable-paths.js';
import { mentionReplacer } from './path-mentions.js';

/** A directory that sessions call the repository's root. */
export interface Root {
  path: string;
  /** The checkout on this machine whose ignore rules apply. */
  workTree: string | undefined;
}

export interface Located {
  /** Relative to the repository's root. */
  path: string;
  workTree: string | undefined;
}

/** Translates one machine's paths into the repository's. */
export class Checkouts {
  /** Longest first, because a worktree may lie inside another. */
  private roots: Root[] = [];
  private readonly located = new Map<string, Located | undefined>();
  private shortenMentions = (text: string) => text;
  private readonly home = normalizePath(homedir());

  constructor(
    roots: readonly Root[],
    /** The checkout that stands in for a worktree which is gone. */
    private readonly standIn?: string,
  ) {
    this.add(roots);
  }

  /** Takes a folder for one of the repository's worktrees, unless something else is there now. */
  addIfGone(directory: string, cwd: string | undefined): void {
    const path = this.absolute(directory, cwd);
    if (this.roots.some((root) => root.path === path) || existsSync(path)) return;
    this.add([{ path, workTree: this.standIn }]);
    this.located.clear();
  }

  /** Undefined for a file outside the repository, or inside its git directory. */
  locate(file: string, cwd: string | undefined): Located | undefined {
    const absolute = this.absolute(file, cwd);
    if (!this.located.has(absolute)) this.located.set(absolute, this.find(absolute));
    return this.located.get(absolute);
  }

  /** Whether git, run in this directory, would find this repository and not one nested in it. */
  holds(directory: string, cwd: string | undefined): boolean {
    const absolute = this.absolute(directory, cwd);
    const real = resolveLinks(absolute);
    if (this.roots.some(({ path }) => path === absolute || path === real)) return true;
    const located = this.locate(directory, cwd);
    if (!located?.workTree) return located !== undefined;
    for (let path = located.path; path !== '.'; path = posix.dirname(path)) {
      if (existsSync(`${located.workTree}/${path}/.git`)) return false;
    }
    return true;
  }

  /** Takes this machine's layout out of a command or its output. */
  relativize(text: string): string {
    return this.shortenMentions(text);
  }

  private add(added: readonly Root[]): void {
    this.roots = [...this.roots, ...added]
      .map((root) => ({ ...root, path: normalizePath(root.path) }))
      .sort((a, b) => b.path.length - a.path.length);
    const roots = this.roots.map(({ path }) => [path, '.'] as const);
    this.shortenMentions = mentionReplacer(new Map([[this.home, '~'], ...roots]));
  }

  /** A relative path starts at `cwd`, or else at the root. */
  absolute(file: string, cwd: string | undefined): string {
    if (file.startsWith('~')) return normalizePath(this.home + file.slice(1));
    return normalizePath(resolveFrom(this.roots.at(-1)?.path ?? '', cwd ?? '', file));
  }

  /** A link may lead into the repository, as a symlinked checkout does, or out of it. */
  private find(absolute: string): Located | undefined {
    const named = this.relative(absolute);
    const onThisMachine = named?.workTree ? `${named.workTree}/${named.path}` : absolute;
    const real = resolveLinks(normalizePath(onThisMachine));
    return real === normalizePath(onThisMachine) ? named : this.relative(real);
  }

  private relative(absolute: string): Located | undefined {
    const root = this.roots.find(({ path }) => isWithin(path, absolute));
    const path = root && absolute.slice(root.path.length).replace(/^\//, '');
    if (!path || path.split('/').includes('.git')) return undefined;
    return { path, workTree: root.workTree };
  }
}

/** Resolves as much of the path as exists. */
export function resolveLinks(path: string): string {
  let existing = path;
  while (!existsSync(existing)) {
    const parent = posix.dirname(existing);
    if (parent === existing || parent === '.') return path;
    existing = parent;
  }
  return normalizePath(`${realpathSync.native(existing)}/${path.slice(existing.length)}`);
}
