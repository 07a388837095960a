/** Starting a container would run its command again, so a stopped one is only copied from. */
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { BackstoryError } from '../base/errors.js';
import { distinct } from '../base/groups.js';
import { PRIVATE_SETTING } from '../config/remotes.js';
import { openUntrusted } from '../git/untrusted-git-directory.js';
import type { OpenCheckout, Sandbox, SandboxFile } from './sandbox.js';
import { isPlainPath } from './staging-folder.js';

type CopyOut = (path: string) => AsyncGenerator<SandboxFile>;

const NOT_RUNNING = 'the container is not running; start it and pull again';
const GIT_DATA = /^(?:HEAD|packed-refs|shallow|(?:refs|reftable|objects)\/.+)$/;
/** The rest of a git config may hold a token. */
const HARMLESS_SETTING = /^\s*(?:\[\w+\]\s*$|(?:objectformat|refstorage|private)\s*=)/i;

export function stoppedContainer(copyOut: CopyOut, start: string, homes: readonly string[]) {
  const exists = async (path: string) => {
    const files = copyOut(path);
    const { done } = await files.next();
    await files.return(undefined);
    return !done;
  };
  return {
    async checkouts(directories) {
      const roots: string[] = [];
      for (const folder of distinct([start, ...directories].flatMap(withParents))) {
        if (await exists(posix.join(folder, '.git'))) roots.push(folder);
      }
      return roots;
    },
    openCheckout: (root) => openCopy(copyOut(posix.join(root, '.git'))),
    // eslint-disable-next-line require-yield -- it can only say that there is something to export
    async *exports({ folder }) {
      for (const home of homes) {
        if (await exists(posix.join(home, folder))) throw new BackstoryError(NOT_RUNNING);
      }
    },
  } satisfies Partial<Sandbox>;
}

/** The work tree is left: what git ignores in it, such as credentials, would come along. */
async function openCopy(gitDirectory: AsyncIterable<SandboxFile>): Promise<OpenCheckout> {
  const scratch = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'backstory-pull-')));
  const remove = () => fs.rmSync(scratch, { recursive: true, force: true });
  try {
    for await (const { path, open } of gitDirectory) {
      if (path === '') throw new BackstoryError(NOT_RUNNING);
      if (!open || !isPlainPath(path) || !(path === 'config' || GIT_DATA.test(path))) continue;
      const file = join(scratch, '.git', path);
      fs.mkdirSync(dirname(file), { recursive: true });
      if (path === 'config') fs.writeFileSync(file, harmless(await text(Readable.from(open()))));
      else await pipeline(open(), fs.createWriteStream(file));
    }
    const copy = await openUntrusted(scratch, { allowed: [scratch], settings: [PRIVATE_SETTING] });
    const close = () => {
      copy.close();
      remove();
    };
    return { run: copy.run, waiting: 0, whyNoWorkTree: NOT_RUNNING, close };
  } catch (error) {
    remove();
    throw error;
  }
}

function harmless(config: string): string {
  return config
    .split('\n')
    .filter((line) => HARMLESS_SETTING.test(line))
    .join('\n');
}

function withParents(folder: string): string[] {
  if (!folder.startsWith('/')) return [];
  const parent = posix.dirname(folder);
  return parent === folder ? [folder] : [folder, ...withParents(parent)];
}
