import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { filesIn } from '../agents/jsonl/files.js';
import { BackstoryError, messageOf } from '../base/errors.js';
import { listIfPresent, writePrivateFile } from '../base/private-files.js';
import type { PullTarget } from '../config/schema.js';
import { toStoredJson } from '../store/layout.js';
import { PROVENANCE_FILE, provenanceIn, type Gap, type Provenance } from './provenance.js';
import type { Content } from './sandbox.js';

type StagedFile = Provenance['files'][number];

/** Whether a relative path from a sandbox stays below a folder, and makes no repository there. */
export function isPlainPath(path: string): boolean {
  return !path.split(/[/\\]/).some((segment) => /^(?:\.{0,2}|\.git)$/i.test(segment));
}

/** One pull's own new folder. It gets plain private files alone, and git ignores them all. */
export class StagingFolder {
  readonly path: string;
  readonly files: StagedFile[] = [];
  readonly gaps: Gap[] = [];
  private readonly prefix: string;

  constructor(stagingDir: string, { kind, name }: PullTarget, time: Date) {
    this.prefix = `${kind}-${basename(name)
      .replace(/[^\w.-]/g, '_')
      .slice(0, 80)}-`;
    const stamp = time.toISOString().replace(/[-:]|\.\d+/g, '');
    fs.mkdirSync(stagingDir, { recursive: true, mode: 0o700 });
    this.path = fs.mkdtempSync(join(stagingDir, `${this.prefix}${stamp}-`));
    writePrivateFile(join(this.path, '.gitignore'), '*\n');
  }

  /** A file that fails half-way is removed: half a patch or bundle would pass for a whole one. */
  async write(path: string, open: () => Content, modified?: Date): Promise<void> {
    if (!isPlainPath(path)) throw new BackstoryError('its name is not safe to write');
    const file = join(this.path, path);
    fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    const fd = fs.openSync(file, 'wx', 0o600);
    const hash = createHash('sha256');
    async function* hashed() {
      for await (const part of open()) {
        hash.update(part);
        yield part;
      }
    }
    try {
      await pipeline(hashed, fs.createWriteStream(file, { fd }));
    } catch (error) {
      fs.rmSync(file, { force: true });
      throw error;
    }
    // Records without a time take their file's.
    if (modified) fs.utimesSync(file, modified, modified);
    this.files.push({ path, bytes: fs.statSync(file).size, sha256: hash.digest('hex') });
  }

  leave(what: string, why: string): void {
    this.gaps.push({ what, why, lost: false });
  }

  lose(what: string, why: string): void {
    this.gaps.push({ what, why, lost: true });
  }

  /** A failure becomes a gap, so that all else is still rescued. */
  async attempt<Result>(what: string, rescue: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await rescue();
    } catch (error) {
      this.lose(what, messageOf(error));
      return undefined;
    }
  }

  finish(provenance: Provenance): void {
    writePrivateFile(join(this.path, PROVENANCE_FILE), toStoredJson(provenance));
  }

  /** Removes the target's earlier folders that hold nothing which this one lacks. */
  async dropSuperseded({ kind, name, pulledAt }: Provenance): Promise<void> {
    const stagingDir = dirname(this.path);
    for (const entry of listIfPresent(stagingDir).filter((each) => each.startsWith(this.prefix))) {
      const folder = join(stagingDir, entry);
      const earlier = provenanceIn(folder);
      if (earlier?.kind !== kind || earlier.name !== name || earlier.pulledAt >= pulledAt) continue;
      const known = new Set([
        PROVENANCE_FILE,
        '.gitignore',
        ...earlier.files.map(({ path }) => path),
      ]);
      const isUntouched = filesIn(folder, '', Infinity).every((file) =>
        known.has(relative(folder, file)),
      );
      if (isUntouched && (await this.holdsAll(earlier.files)))
        fs.rmSync(folder, { recursive: true, force: true });
    }
  }

  /** Transcripts grow, so the start of a file is enough. */
  private async holdsAll(files: readonly StagedFile[]): Promise<boolean> {
    const ours = new Map(this.files.map((file) => [file.path, file]));
    for (const { path, bytes, sha256 } of files) {
      if (!ours.has(path)) return false;
      if (bytes === 0 || ours.get(path)?.sha256 === sha256) continue;
      const start = createHash('sha256');
      const parts = fs.createReadStream(join(this.path, path), { end: bytes - 1 });
      for await (const part of parts) start.update(part as Buffer);
      if (start.digest('hex') !== sha256) return false;
    }
    return true;
  }
}
