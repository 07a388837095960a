// Generated transcripts and stores, kept between runs until what made them changes.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { CACHE, PROJECT } from '../support/scratch.js';
import { GeneratedSession, ROOT } from './generate/session.js';
import { number } from './report.js';

const GENERATOR = ['test/bench/generate', 'test/bench/fixtures.js'];
const STORE_FORMAT = ['src/store/layout.ts', 'src/store/index'];
const REAL_SAMPLE_SIZE = 87;
const SESSIONS_PER_IMPORT = 5000;
const YEAR = { start: Date.UTC(2025, 0), length: 365 * 24 * 3600_000 };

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

/** A repository with a year of brief sessions, packed. It is a copy, so the caller may change it. */
export function storeOf(scratch, sessions) {
  const original = cached(`store-${sessions}`, [...GENERATOR, ...STORE_FORMAT], (folder) => {
    const repo = scratch.repo('generating');
    for (let first = 0; first < sessions; first += SESSIONS_PER_IMPORT) {
      const source = scratch.folder('brief-sessions');
      for (let at = first; at < Math.min(sessions, first + SESSIONS_PER_IMPORT); at++) {
        sessionOfYear(at, sessions).briefTurn().appendTo(source);
      }
      repo.backstory(...importArgs(source));
      fs.rmSync(source, { recursive: true });
    }
    repo.git('gc', '--quiet');
    fs.cpSync(repo.path, folder, { recursive: true });
  });
  const repo = scratch.repo(`store-${sessions}`);
  fs.cpSync(original, repo.path, { recursive: true });
  return repo;
}

function writeWholeSessions(folder) {
  for (let at = 0; at < REAL_SAMPLE_SIZE; at++) {
    sessionOfYear(at, REAL_SAMPLE_SIZE).allTurns().appendTo(folder);
  }
}

function sessionOfYear(position, total) {
  return new GeneratedSession(position, { start: YEAR.start + (YEAR.length * position) / total });
}

function importArgs(source, fromRoot = ROOT) {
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
