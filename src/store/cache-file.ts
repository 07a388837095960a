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
      const bytes = readFileSync(this.path);
      const json = bytes.subarray(CHECKSUM_LENGTH);
      const isIntact = this.checksum(json).equals(bytes.subarray(0, CHECKSUM_LENGTH));
      return isIntact ? (JSON.parse(json.toString()) as Value) : undefined;
    } catch {
      return undefined;
    }
  }

  write(value: Value): void {
    const json = Buffer.from(JSON.stringify(value));
    try {
      writePrivateFile(this.path, Buffer.concat([this.checksum(json), json]));
    } catch {
      // A read-only or full disk only makes the next run slower.
    }
  }

  private checksum(json: Buffer): Buffer {
    return Buffer.from(shortHash(Buffer.concat([Buffer.from(this.shape), json]), CHECKSUM_LENGTH));
  }
}
