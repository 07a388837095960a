import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { backstoryHome, globalMemoryPath } from '../../config/environment.js';
import { listIfPresent, unlessMissing } from '../../git/private-files.js';
import { escapeSessionId } from '../../model/session-key.js';
import { MEMORY, NAMESPACE, REMOTES_NAMESPACE, TOMBSTONES } from '../../store/layout.js';

export interface Place {
  commonDir: string;
  workTree: string | undefined;
}

export const RECALL_FOLDER = 'recall';
export const USAGE_CACHE = 'learning-usage';
/** Raise this when the table's rows, or the way that terms are made, change. */
const TABLE_VERSION = 3;

/** One for each checkout, since each has its own `.backstory.yml`. */
export function tablePath({ commonDir, workTree = 'bare' }: Place): string {
  return join(commonDir, 'backstory', 'cache', RECALL_FOLDER, escapeSessionId(workTree));
}

/** Changes whenever the memory or the settings may have. It starts no git, which a hook has no time for. */
export function recallStamp({ commonDir, workTree = commonDir }: Place): string {
  const stores = [commonDir, globalMemoryPath()];
  const files = [
    ...stores.flatMap((store) => [...looseRefs(store, MEMORY), ...refTables(store)]),
    ...looseRefs(commonDir, TOMBSTONES),
    join(commonDir, 'backstory', 'cache', USAGE_CACHE),
    join(commonDir, 'config'),
    join(homedir(), '.gitconfig'),
    join(backstoryHome(), 'config.yml'),
    join(workTree, '.backstory.yml'),
    join(workTree, '.backstory.yaml'),
  ];
  const marks = files.map((path) => {
    const stats = unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
    return stats ? `${stats.ino}:${stats.ctimeMs}:${stats.size}` : '-';
  });
  return `${TABLE_VERSION} ${marks.join(' ')}`;
}

/** False only where there is certainly none, which spares asking git. */
export function mayHaveMemory({ commonDir }: Place): boolean {
  return [commonDir, globalMemoryPath()].some((store) => {
    const [packed = '', reftable = ''] = refTables(store);
    if ([...looseRefs(store, MEMORY), reftable].some((path) => existsSync(path))) return true;
    return unlessMissing(() => readFileSync(packed).includes(`/${MEMORY}\n`));
  });
}

function looseRefs(gitDirectory: string, name: string): string[] {
  const remotes = listIfPresent(join(gitDirectory, REMOTES_NAMESPACE));
  const namespaces = [NAMESPACE, ...remotes.map((remote) => `${REMOTES_NAMESPACE}/${remote}`)];
  return namespaces.map((namespace) => join(gitDirectory, namespace, name));
}

function refTables(gitDirectory: string): string[] {
  return [join(gitDirectory, 'packed-refs'), join(gitDirectory, 'reftable', 'tables.list')];
}
