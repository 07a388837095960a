import { existsSync, readFileSync, statSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { writePrivateFile } from '../base/private-files.js';
import { backstoryHome, codeCacheFolder } from './environment.js';

const WRITABLE_BY_OTHERS = 0o022;

/**
 * The bytecode that V8 compiled in an earlier run. V8 would crash on damaged bytes, and takes any
 * source of the same length for the same. So they are kept twice, behind a stamp of what they were
 * compiled from. Comparing the copies is quicker than loading one of Node's checksums.
 */
export class CodeCache {
  private readonly stamp: Buffer;

  constructor(
    private readonly name: string,
    { ino, size, ctimeMs }: Stats,
  ) {
    this.stamp = Buffer.from(`${process.version} ${process.arch} ${ino} ${size} ${ctimeMs}\n`);
  }

  /** Undefined when it is absent, stale, damaged or open to another user. */
  read(): Buffer | undefined {
    try {
      if (!isPrivate(statSync(this.path))) return undefined;
      const stored = readFileSync(this.path);
      if (!stored.subarray(0, this.stamp.length).equals(this.stamp)) return undefined;
      const copies = stored.subarray(this.stamp.length);
      const first = copies.subarray(0, copies.length / 2);
      return first.equals(copies.subarray(first.length)) ? first : undefined;
    } catch {
      return undefined;
    }
  }

  write(bytecode: () => Buffer): void {
    try {
      // Under sudo, a folder of root's would shut the user out of their own home.
      const home = backstoryHome();
      if (!isOurs(statSync(existsSync(home) ? home : dirname(home)))) return;
      const bytes = bytecode();
      writePrivateFile(this.path, Buffer.concat([this.stamp, bytes, bytes]));
    } catch {
      // A read-only or full disk only makes the next run slower.
    }
  }

  private get path(): string {
    return join(codeCacheFolder(), this.name);
  }
}

/** Windows has neither user ids nor modes. */
function isOurs({ uid }: Stats): boolean {
  return !process.geteuid || uid === process.geteuid();
}

function isPrivate(stats: Stats): boolean {
  return isOurs(stats) && (!process.geteuid || (stats.mode & WRITABLE_BY_OTHERS) === 0);
}
