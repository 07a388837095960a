import { existsSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import * as z from 'zod/mini';
import { parseJson } from '../base/json.js';
import { readIfPresent, writePrivateFile } from '../base/private-files.js';
import {
  applyChange,
  isEmptyFolder,
  removeFolderIfEmpty,
  type UserFileChange,
} from '../base/user-files.js';
import { backstoryHome } from '../config/environment.js';
import type { Repository } from '../git/repository.js';

const foundSchema = z.object({
  /** The text of a file or folder that held nothing. A folder's is empty. */
  text: z.optional(z.string()),
  blanks: z.optional(z.record(z.string(), z.string())),
});
const noteSchema = z.record(z.string(), foundSchema);

export type FoundEmpty = z.infer<typeof foundSchema>;

/**
 * Remembers the folders, files, objects and lists that `init` found empty. `uninstall` keeps these,
 * and takes whatever else it leaves empty to be made by `init`, as it must in another clone.
 */
export class InitNote {
  private readonly found: Map<string, FoundEmpty>;

  static ofClone(repository: Repository): InitNote {
    return new InitNote(repository.privatePath('init.json'), repository.commonDir);
  }

  /** For the agents' personal settings. */
  static ofHome(): InitNote {
    return new InitNote(join(backstoryHome(), 'init.json'), backstoryHome());
  }

  private constructor(
    private readonly path: string,
    private readonly base: string,
  ) {
    const stored = noteSchema.safeParse(parseJson(readIfPresent(this.path) ?? '')).data;
    this.found = new Map(Object.entries(stored ?? {}));
  }

  /** Whether `init` has changed anything in this clone. */
  get hasEntries(): boolean {
    return this.found.size > 0;
  }

  about(path: string): FoundEmpty {
    return this.found.get(this.keyOf(path)) ?? {};
  }

  /** Makes a change of `init`'s. The note is written first, so that a kill loses nothing. */
  apply(change: UserFileChange, found: FoundEmpty): void {
    if (change.before === change.after) return;
    let folder = dirname(change.path);
    while (!existsSync(folder)) folder = dirname(folder);
    if (isEmptyFolder(folder)) this.found.set(this.keyOf(folder), { text: '' });
    this.found.set(this.keyOf(change.path), found);
    this.save();
    applyChange(change);
  }

  /** Makes a change of `uninstall`'s. */
  undo(change: UserFileChange): void {
    if (change.before === change.after) return;
    applyChange(change);
    let folder = dirname(change.path);
    while (isEmptyFolder(folder) && !this.found.delete(this.keyOf(folder))) {
      removeFolderIfEmpty(folder);
      folder = dirname(folder);
    }
    this.found.delete(this.keyOf(change.path));
    this.save();
  }

  private save(): void {
    if (this.found.size === 0) rmSync(this.path, { force: true });
    else writePrivateFile(this.path, JSON.stringify(Object.fromEntries(this.found), null, 2));
  }

  /** Relative, so that the note still holds when the repository is moved. */
  private keyOf(path: string): string {
    return relative(this.base, path);
  }
}
