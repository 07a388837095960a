// Generated transcripts and stores, kept between runs until what made them changes.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { CACHE, PROJECT } from '../test/support/scratch.js';
import { ROOT, sessionOfYear } from './generate/session.js';
import { number } from './report.js';

export const GENERATOR = ['bench/generate', 'bench/fixtures.js'];
const STORE_FORMAT = ['layout.ts', 'index/paths.ts', 'index/record.ts', 'index/recent.ts'].map(
  (file) => `src/store/${file}`,
);
const REAL_SAMPLE_SIZE = 87;
/** In a larger remote, all but so many sessions exist only in the index. */
const WHOLE_SESSIONS = 10_000;
/** A larger remote keeps the packs that it was written in. */
const MOST_REPACKED = 100_000;
const WRITE_INDEX = join(import.meta.dirname, 'generate', 'write-index.js');
const WRITE_STORE = join(import.meta.dirname, 'generate', 'write-store.js');

/** The transcripts that `--source` names, or else whole generated sessions. */
export function transcripts({ source, fromRoot }) {
  const folder = source ?? cached('transcripts', GENERATOR, writeWholeSessions);
  const files = filesIn(folder).filter((path) => path.endsWith('.jsonl'));
  const bytes = files.reduce((sum, path) => sum + fs.statSync(path).size, 0);
  return {
    files,
    bytes,
    label: `${number(files.length)} ${source ? 'given' : 'generated'} transcripts`,
    importArgs: importArgs(folder, fromRoot),
  };
}

/** A repository with a year of brief sessions, folded and packed. The caller may change this copy. */
export function storeOf(scratch, sessions) {
  const repo = scratch.repo(`store-${sessions}`);
  fs.cpSync(originalStore(scratch, sessions), repo.path, { recursive: true });
  return repo;
}

/** The path of a bare repository with those sessions and a branch. The caller may change this copy. */
export function remoteOf(scratch, sessions) {
  const original = cached(`remote-${sessions}`, [...GENERATOR, ...STORE_FORMAT], (folder) => {
    const member = scratch.repo('generating-remote');
    const whole = Math.min(sessions, WHOLE_SESSIONS);
    member.git('clone', '--quiet', '--mirror', originalStore(scratch, whole), folder);
    if (sessions > whole) {
      const args = [WRITE_INDEX, String(sessions - whole), join(scratch.buildFolder, 'store.js')];
      member.run(process.execPath, args, { cwd: folder });
    }
    member.git('-C', folder, 'config', '--remove-section', 'remote.origin');
    member.git('-C', folder, 'config', 'receive.autoGc', 'false');
    member.git('-C', folder, 'config', 'uploadpack.allowFilter', 'true');
    member.git('commit', '--quiet', '--allow-empty', '--message=Start');
    member.git('remote', 'add', 'origin', folder);
    member.git('push', '--quiet', 'origin', 'main');
    // The first member to sync lists the archives in the index, and writes the recent one.
    // It borrows the remote's objects, since fetching a million records would take very long.
    member.write({ '.git/objects/info/alternates': `${join(folder, 'objects')}\n` });
    member.git('-C', folder, 'multi-pack-index', 'write');
    member.backstory('share', 'origin', '--yes');
    member.backstory('sync');
    if (sessions <= MOST_REPACKED) member.git('-C', folder, 'gc', '--quiet');
  });
  const path = join(scratch.root, `remote-${sessions}.git`);
  fs.rmSync(path, { recursive: true, force: true });
  fs.cpSync(original, path, { recursive: true });
  return path;
}

function originalStore(scratch, sessions) {
  return cached(`store-${sessions}`, [...GENERATOR, ...STORE_FORMAT], (folder) => {
    const repo = scratch.repo('generating');
    const bundle = join(scratch.buildFolder, 'store.js');
    repo.run(process.execPath, [WRITE_STORE, String(sessions), bundle]);
    repo.git('gc', '--quiet');
    fs.cpSync(repo.path, folder, { recursive: true });
  });
}

function writeWholeSessions(folder) {
  for (let at = 0; at < REAL_SAMPLE_SIZE; at++) {
    sessionOfYear(at, REAL_SAMPLE_SIZE).allTurns().appendTo(folder);
  }
}

export function importArgs(source, fromRoot = ROOT) {
  return ['import', '--source', source, '--from-root', fromRoot];
}

/** A folder that `fill` has filled, now or in an earlier run with the same `sources`. */
export function cached(name, sources, fill) {
  const hash = createHash('sha256');
  for (const path of sources.flatMap((source) => filesIn(join(PROJECT, source)))) {
    hash.update(fs.readFileSync(path));
  }
  const parent = join(CACHE, 'bench', name);
  const folder = join(parent, hash.digest('hex').slice(0, 16));
  if (fs.existsSync(folder)) return folder;

  console.error(`Generating ${name}; later runs reuse it.`);
  fs.rmSync(parent, { recursive: true, force: true });
  const unfinished = join(parent, 'unfinished');
  fs.mkdirSync(unfinished, { recursive: true });
  fill(unfinished);
  fs.renameSync(unfinished, folder);
  return folder;
}

function filesIn(path) {
  if (fs.statSync(path).isFile()) return [path];
  const entries = fs.readdirSync(path, { recursive: true }).map((name) => join(path, name));
  return entries.filter((entry) => fs.statSync(entry).isFile()).sort();
}
