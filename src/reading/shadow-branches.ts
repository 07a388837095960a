import { historyOf, type LoggedCommit } from '../git/history.js';
import { listFiles } from '../git/object-reader.js';
import type { Repository } from '../git/repository.js';
import type { Catalog } from '../store/catalog.js';
import type { SessionRecord } from '../store/index/record.js';

export type ShadowBranchRow = {
  /** Its own ref, or the archive that holds it. Null when it was not fetched. */
  ref: string | null;
} & Pick<SessionRecord, 'id' | 'agent' | 'author' | 'date' | 'turns' | 'tip'>;

export interface ShadowBranchInfo extends ShadowBranchRow {
  /** Oldest first. */
  commits: LoggedCommit[];
  files: string[];
}

export function shadowBranchRows(records: readonly SessionRecord[], catalog: Catalog) {
  return Promise.all(records.map((record) => shadowBranchRow(catalog, record)));
}

async function shadowBranchRow(
  { supply }: Catalog,
  record: SessionRecord,
): Promise<ShadowBranchRow> {
  const { id, agent, author, date, turns, tip } = record;
  return { ref: (await supply.refOf(record)) ?? null, id, agent, author, date, turns, tip };
}

export async function shadowBranchInfo(
  repository: Repository,
  catalog: Catalog,
  name: string,
): Promise<ShadowBranchInfo> {
  const record = await catalog.find(name.trim());
  await catalog.supply.open(record);
  const files = await listFiles(repository.objects, record.tip);
  return {
    ...(await shadowBranchRow(catalog, record)),
    commits: await historyOf(repository, record.tip),
    files: files.map(({ path }) => path).sort(),
  };
}
