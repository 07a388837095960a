/** A sandbox that is a folder here: its whole file system, its home, an agent's home or its checkout. */
import * as fs from 'node:fs';
import { join, posix } from 'node:path';
import type { Exporter } from '../agents/foreign/sandbox-home.js';
import { isFolder } from '../agents/jsonl/files.js';
import { adapterNamed, ADAPTERS } from '../agents/registry.js';
import { BackstoryError } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import { transcriptsIn } from '../capture/past-sessions.js';
import { listSpool } from '../capture/spool.js';
import { PRIVATE_SETTING } from '../config/remotes.js';
import type { Repository } from '../git/repository.js';
import { openUntrusted } from '../git/untrusted-git-directory.js';
import type { Sandbox, SandboxFile } from './sandbox.js';

/** As deep as `home/agent/work/shop`. */
const CHECKOUT_LEVELS = 4;
const NO_CHECKOUTS_IN = /^(?:\.|node_modules$)/;

export function openFolder(path: string, repository: Repository): Sandbox {
  if (!isFolder(path)) throw new BackstoryError(`${path} is not a folder.`);
  const root = fs.realpathSync.native(path);
  const usual = [join(root, 'home'), join(root, 'root')].filter(isRealFolder);
  const users = usual.includes(join(root, 'home')) ? foldersIn(join(root, 'home')) : [];
  const homes = [root, ...usual, ...users];
  const checkouts = checkoutsIn(root, CHECKOUT_LEVELS);
  const isLoneFolder = homes.length === 1 && checkouts.length === 0;
  return {
    details: {},
    homes,
    mounts: [],
    files: (home, folder) =>
      filesBelow(home, (isLoneFolder ? withinAgentHome(home, folder) : undefined) ?? folder),
    checkouts: () => checkouts,
    async openCheckout(checkout) {
      const allowed = [root, repository.commonDir];
      const opened = await openUntrusted(checkout, { allowed, settings: [PRIVATE_SETTING] });
      const waiting = listSpool(opened.commonDir).filter(({ phase }) => phase !== 'start');
      return { ...opened, waiting: waiting.length };
    },
    exports: (exporter) => homes.flatMap((home) => exportsIn(home, exporter)),
  };
}

/** A volume often holds one agent's own home, such as `.claude`, under another name. */
function withinAgentHome(home: string, folder: string): string | undefined {
  const adapter = ADAPTERS.find(({ sessionFolders }) => sessionFolders.includes(folder));
  const name = posix.basename(folder);
  if (!adapter || fs.existsSync(join(home, folder)) || !isRealFolder(join(home, name)))
    return undefined;
  return transcriptsIn(join(home, name), adapter, []).length > 0 ? name : undefined;
}

function filesBelow(home: string, folder: string): Iterable<SandboxFile> {
  let path = home;
  for (const name of folder.split('/')) {
    path = join(path, name);
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) return [{ path: '' }];
    if (!stats?.isDirectory()) return [];
  }
  return walk(path, '');
}

function* walk(top: string, below: string): Generator<SandboxFile> {
  for (const entry of fs.readdirSync(join(top, below), { withFileTypes: true })) {
    const path = posix.join(below, entry.name);
    if (entry.isDirectory()) yield* walk(top, path);
    else if (!entry.isFile()) yield { path };
    else {
      const stats = fs.lstatSync(join(top, path));
      yield { path, modified: stats.mtime, open: () => readDirectly(join(top, path)) };
    }
  }
}

/** A sandbox that still runs can put a link in the place of a file, or of a folder above it. */
function readDirectly(path: string): AsyncIterable<Buffer> {
  const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
  const fd = fs.openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  const opened = fs.fstatSync(fd);
  const isDirect = fs.realpathSync.native(path) === path && fs.lstatSync(path).ino === opened.ino;
  if (isDirect && opened.isFile()) return fs.createReadStream(path, { fd });
  fs.closeSync(fd);
  throw new BackstoryError('it was replaced while it was being copied');
}

/** The adapter reads the sessions alone out of the agent's database. */
function exportsIn(home: string, { agent, folder }: Exporter): SandboxFile[] {
  const data = join(home, folder);
  if (!fs.existsSync(data)) return [];
  const isPlain = (entry: fs.Dirent) => entry.isFile() || entry.isDirectory();
  if (!isRealFolder(data) || !fs.readdirSync(data, { withFileTypes: true }).every(isPlain)) {
    throw new BackstoryError(`${data} is or holds a link, and links are not followed`);
  }
  const adapter = adapterNamed(agent);
  return adapter
    .findTranscripts(data)
    .flatMap((transcript) => adapter.originals(transcript))
    .map(({ name, records }) => ({ path: name, open: () => asLines(records) }));
}

function* asLines(records: Iterable<JsonObject>): Generator<string> {
  for (const record of records) yield `${JSON.stringify(record)}\n`;
}

function checkoutsIn(folder: string, levels: number): string[] {
  if (fs.lstatSync(join(folder, '.git'), { throwIfNoEntry: false })) return [folder];
  return levels === 0 ? [] : foldersIn(folder).flatMap((each) => checkoutsIn(each, levels - 1));
}

/** A whole file system has folders that are not ours to read. */
function foldersIn(folder: string): string[] {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !NO_CHECKOUTS_IN.test(entry.name))
    .map(({ name }) => join(folder, name))
    .filter(isReadable)
    .sort();
}

function isReadable(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.R_OK | fs.constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function isRealFolder(path: string): boolean {
  return isFolder(path) && fs.realpathSync.native(path) === path;
}
