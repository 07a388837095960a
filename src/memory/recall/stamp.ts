import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checksum } from '../../base/checksum.js';
import {
  changeMark,
  listIfPresent,
  readIfPresent,
  unlessMissing,
} from '../../base/private-files.js';
import { BUILD } from '../../config/build.js';
import { installedModelPath } from '../../config/embeddings.js';
import {
  globalMemoryPath,
  PROJECT_FILES,
  userSettingsFile,
  USUAL_BRANCHES,
} from '../../config/environment.js';
import { escapeSessionId } from '../../events/session-key.js';
import { configState, type Place } from '../../git/config-files.js';
import { INDEX, MEMORY, NAMESPACE, REMOTES_NAMESPACE, TOMBSTONES } from '../../store/layout.js';

export const RECALL_FOLDER = 'recall';
export const USAGE_CACHE = 'learning-usage';

/** One for each checkout, since each has its own `.backstory.yml`. */
export function tablePath({ commonDir, workTree = 'bare' }: Place): string {
  return join(commonDir, 'backstory', 'cache', RECALL_FOLDER, escapeSessionId(workTree));
}

export function subjectsPath({ commonDir, workTree = 'bare' }: Place): string {
  return join(commonDir, 'backstory', 'cache', 'subjects', `for-${escapeSessionId(workTree)}`);
}

/** Changes whenever the memory or the settings may have. It starts no git, which a hook has no time for. */
export function recallStamp(place: Place): string {
  const { commonDir } = place;
  const stores = [commonDir, globalMemoryPath()];
  return stampOf(place, [
    ...stores.flatMap((store) => [...looseRefs(store, MEMORY), ...refTables(store)]),
    join(commonDir, 'backstory', 'cache', USAGE_CACHE),
    installedModelPath(),
    ...defaultBranchRefs(commonDir),
  ]);
}

/**
 * Changes whenever a session may have become private, untrusted or deleted, and when teammates'
 * have arrived. This clone's own index is left out, since it moves with every turn.
 */
export function subjectsStamp(place: Place): string {
  const [, ...fetched] = looseRefs(place.commonDir, INDEX);
  return stampOf(place, [...fetched, ...refTables(place.commonDir)]);
}

function stampOf(place: Place, ownFiles: readonly string[]): string {
  const { commonDir, workTree = commonDir } = place;
  const files = [
    ...ownFiles,
    ...looseRefs(commonDir, TOMBSTONES),
    userSettingsFile(),
    ...PROJECT_FILES.map((name) => join(workTree, name)),
  ];
  return [BUILD, checksum(configState(place)), ...files.map(changeMark)].join(' ');
}

/** False only where there is certainly none, which spares asking git. */
export function mayHaveMemory({ commonDir }: Place): boolean {
  return [commonDir, globalMemoryPath()].some((store) => mayHaveRef(store, MEMORY));
}

export function mayHaveSessions({ commonDir }: Place): boolean {
  return mayHaveRef(commonDir, INDEX);
}

function mayHaveRef(store: string, name: string): boolean {
  const [packed = '', reftable = ''] = refTables(store);
  if ([...looseRefs(store, name), reftable].some((path) => existsSync(path))) return true;
  return unlessMissing(() => readFileSync(packed).includes(`/${name}\n`)) ?? false;
}

function looseRefs(gitDirectory: string, name: string): string[] {
  const remotes = listIfPresent(join(gitDirectory, REMOTES_NAMESPACE));
  const namespaces = [NAMESPACE, ...remotes.map((remote) => `${REMOTES_NAMESPACE}/${remote}`)];
  return namespaces.map((namespace) => join(gitDirectory, namespace, name));
}

/** Pinned rules are read from there. A local branch counts only without a remote's, since it often moves. */
function defaultBranchRefs(commonDir: string): string[] {
  const remote = listIfPresent(join(commonDir, 'refs', 'remotes')).flatMap((name) => {
    const head = `refs/remotes/${name}/HEAD`;
    const target = /^ref: (.+)/.exec(readIfPresent(join(commonDir, head)) ?? '')?.[1];
    return target ? [head, target] : USUAL_BRANCHES.map((each) => `refs/remotes/${name}/${each}`);
  });
  const isKnown = remote.some((ref) => existsSync(join(commonDir, ref)));
  const local = isKnown ? [] : USUAL_BRANCHES.map((name) => `refs/heads/${name}`);
  return [...remote, ...local].map((ref) => join(commonDir, ref));
}

function refTables(gitDirectory: string): string[] {
  return [join(gitDirectory, 'packed-refs'), join(gitDirectory, 'reftable', 'tables.list')];
}
