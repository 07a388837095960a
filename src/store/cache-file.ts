import { readFileSync } from 'node:fs';
import { shortHash } from '../base/hash.js';
import { writeIfPossible } from '../base/private-files.js';
import { BUILD } from '../config/build.js';
import type { Repository } from '../git/repository.js';

const CHECKSUM_LENGTH = 16;

/**
 * A value that can always be derived again from the refs. A checksum stands in for validation:
 * a file that is damaged, or was written by another build, reads as absent.
 */
export class CacheFile<Value> {
  readonly path: string;
  private readonly shape: string;

  /** One with a `format` outlives upgrades. `source` names whatever else it is derived from. */
  constructor(
    repository: Repository,
    name: string,
    key: { format?: string; source?: string } = {},
  ) {
    this.shape = key.format ?? `${BUILD} ${key.source ?? ''}`;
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
    writeIfPossible(this.path, Buffer.concat([this.checksum(json), json]));
  }

  private checksum(json: Buffer): Buffer {
    return Buffer.from(shortHash(Buffer.concat([Buffer.from(this.shape), json]), CHECKSUM_LENGTH));
  }
}
