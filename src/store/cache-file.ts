import { readFileSync } from 'node:fs';
import { writePrivateFile } from '../git/private-files.js';
import type { Repository } from '../git/repository.js';
import { shortHash } from '../model/hash.js';

const CHECKSUM_LENGTH = 16;

/**
 * A value that can always be derived again from the refs. A checksum stands in for validation:
 * a file that is damaged, or was written for another `shape`, reads as absent.
 */
export class CacheFile<Value> {
  readonly path: string;

  constructor(
    repository: Repository,
    name: string,
    private readonly shape: string,
  ) {
    this.path = repository.privatePath('cache', name);
  }

  read(): Value | undefined {
    try {
      const text = readFileSync(this.path, 'utf8');
      const json = text.slice(CHECKSUM_LENGTH);
      return text.startsWith(this.checksum(json)) ? (JSON.parse(json) as Value) : undefined;
    } catch {
      return undefined;
    }
  }

  write(value: Value): void {
    const json = JSON.stringify(value);
    try {
      writePrivateFile(this.path, this.checksum(json) + json);
    } catch {
      // A read-only or full disk only makes the next run slower.
    }
  }

  private checksum(json: string): string {
    return shortHash(this.shape + json, CHECKSUM_LENGTH);
  }
}
