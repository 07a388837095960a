import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { BackstoryError, messageOf } from '../../base/errors.js';
import { asObject, type JsonObject } from '../../base/json.js';
import type { Config } from '../../config/config.js';
import type { Repository } from '../../git/repository.js';
import type { Learnings } from '../../memory/learnings.js';
import type { Audit } from '../audit/audit.js';

/** What the checks before a session share. */
export interface Inspection {
  repository: Repository;
  files: ProjectFiles;
  config(): Promise<Config>;
  learnings(): Promise<Learnings>;
  audit(): Promise<Audit>;
  /** The one way in which the project's own code is run. */
  runsTests: boolean;
}

/** The files at a checkout's root. They are only ever read. */
export class ProjectFiles {
  constructor(readonly root: string) {}

  has(name: string): boolean {
    return statSync(join(this.root, name), { throwIfNoEntry: false }) !== undefined;
  }

  /** Secret managers mount `.env` as a pipe, and reading one would block. */
  text(name: string): string | undefined {
    const path = join(this.root, name);
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
    const text = new TextDecoder().decode(readFileSync(path));
    if (!text.includes('\0')) return text.replace(/\r\n?/g, '\n');
    throw new BackstoryError(`${name} is not UTF-8 text.`, 'Save it as UTF-8.');
  }

  /** Empty when there is no such file. */
  parsed(name: string, parse: (text: string) => unknown = JSON.parse): JsonObject {
    const text = this.text(name);
    try {
      return asObject(text === undefined ? undefined : parse(text));
    } catch (error) {
      const [cause] = messageOf(error).split('\n');
      throw new BackstoryError(`${name} cannot be read: ${cause ?? ''}`, `Correct ${name}.`);
    }
  }
}
