import { historyOf, type LoggedCommit } from '../git/history.js';
import { listFiles } from '../git/object-reader.js';
import type { Repository } from '../git/repository.js';
import type { SessionRecord } from '../store/index/record.js';
import { sessionRef } from '../store/layout.js';

export type ShadowBranchRow = { ref: string } & Pick<
  SessionRecord,
  'id' | 'agent' | 'author' | 'date' | 'turns' | 'tip'
>;

export interface ShadowBranchInfo extends ShadowBranchRow {
  /** Oldest first. */
  commits: LoggedCommit[];
  files: string[];
}

export function shadowBranchRow(record: SessionRecord): ShadowBranchRow {
  const { id, agent, author, date, turns, tip } = record;
  return { ref: sessionRef(record), id, agent, author, date, turns, tip };
}

export async function shadowBranchInfo(
  repository: Repository,
  record: SessionRecord,
): Promise<ShadowBranchInfo> {
  const files = await listFiles(repository.objects, record.tip);
  return {
    ...shadowBranchRow(record),
    commits: await historyOf(repository, record.tip),
    files: files.map(({ path }) => path).sort(),
  };
}
