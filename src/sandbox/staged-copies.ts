/** A staged pull holds whole transcripts, unredacted, so deletions must reach it too. */
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { freshProgress, type AgentAdapter, type Transcript } from '../agents/adapter.js';
import { ADAPTERS } from '../agents/registry.js';
import { distinct } from '../base/groups.js';
import { asArray, parseJson } from '../base/json.js';
import { listIfPresent, readIfPresent, writePrivateFile } from '../base/private-files.js';
import { transcriptsIn } from '../capture/past-sessions.js';
import { loadConfigIfValid } from '../config/config.js';
import { pullSettingsOf } from '../config/pull.js';
import { sessionSlug } from '../events/session-key.js';
import type { Repository } from '../git/repository.js';
import type { Deletions } from '../store/deletions.js';
import { toStoredJson } from '../store/layout.js';
import { pruneBundle } from '../store/prune-bundle.js';
import { PURGED } from '../store/tombstones.js';
import { PROVENANCE_FILE, provenanceIn, type Provenance } from './provenance.js';

const LIST = 'staging-folders.json';
/** Such events may follow a session's last one by far, as when the agent is closed. */
const WITHOUT_WORDS = ['usage', 'head', 'memory'];

function listedFolders(repository: Repository): string[] {
  return asArray(parseJson(readIfPresent(repository.privatePath(LIST)) ?? '')).map(String);
}

/** The setting may name another by the time of a deletion. */
export function rememberStagingFolder(repository: Repository, folder: string): void {
  const folders = distinct([...listedFolders(repository), folder]);
  writePrivateFile(repository.privatePath(LIST), JSON.stringify(folders));
}

export async function stagingFolders(repository: Repository): Promise<string[]> {
  const config = await loadConfigIfValid(repository.workTree, await repository.config());
  return distinct([...listedFolders(repository), pullSettingsOf(repository, config).stagingDir]);
}

export function stagedPulls(stagingDir: string): { folder: string; provenance: Provenance }[] {
  return listIfPresent(stagingDir).flatMap((name) => {
    const provenance = provenanceIn(join(stagingDir, name));
    return provenance ? { folder: join(stagingDir, name), provenance } : [];
  });
}

/** Uncommitted changes stay: they are the user's code, and this may be their only copy. */
export async function pruneStaged(stagingDir: string, deletions: Deletions): Promise<void> {
  if (!deletions.isTrusted) return;
  for (const { folder, provenance } of stagedPulls(stagingDir)) {
    for (const path of await filesOfDeleted(folder, provenance, deletions))
      rmSync(path, { force: true });
    const rewritten: string[] = [];
    for (const refs of distinct(provenance.checkouts.map((checkout) => checkout.refs))) {
      if (await pruneBundle(join(folder, refs), deletions)) rewritten.push(refs);
    }
    updateProvenance(folder, provenance, rewritten);
  }
}

async function filesOfDeleted(folder: string, provenance: Provenance, deletions: Deletions) {
  const staged = provenance.files.map(({ path }) => join(folder, path));
  const doomed: string[] = [];
  for (const home of provenance.transcripts.map((each) => join(folder, each.folder))) {
    for (const adapter of ADAPTERS) {
      for (const transcript of transcriptsIn(home, adapter, [])) {
        const { id, path, companions = [] } = transcript;
        const through = await deletions.of(sessionSlug({ agent: adapter.name, id }));
        if (through === undefined || goesOnAfter(through, adapter, transcript)) continue;
        // Sub-agents and long results lie in a folder that is named after the session.
        const beside = staged.filter((file) => relative(home, file).split(sep).includes(id));
        doomed.push(path, ...companions, ...beside);
      }
    }
  }
  return doomed;
}

/** A checkpoint may hold later work of a cleaned session, which was never imported. */
function goesOnAfter(through: string, adapter: AgentAdapter, transcript: Transcript): boolean {
  if (through === PURGED) return false;
  for (const seen of adapter.readTranscript(transcript, freshProgress())) {
    if (seen.some(({ at, kind }) => at > through && !WITHOUT_WORDS.includes(kind))) return true;
  }
  return false;
}

function updateProvenance(folder: string, provenance: Provenance, rewritten: readonly string[]) {
  const exists = (path: string) => existsSync(join(folder, path));
  const files = provenance.files
    .filter(({ path }) => exists(path))
    .map((file) => {
      if (!rewritten.includes(file.path)) return file;
      const content = readFileSync(join(folder, file.path));
      const sha256 = createHash('sha256').update(content).digest('hex');
      return { ...file, bytes: content.length, sha256 };
    });
  if (rewritten.length === 0 && files.length === provenance.files.length) return;
  const checkouts = provenance.checkouts.map((checkout) =>
    checkout.refs && !exists(checkout.refs) ? { ...checkout, refs: undefined } : checkout,
  );
  writePrivateFile(
    join(folder, PROVENANCE_FILE),
    toStoredJson({ ...provenance, files, checkouts }),
  );
}
