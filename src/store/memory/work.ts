import { WORK_KINDS, WORK_STATUSES, type WorkKind, type WorkStatus } from './fields.js';
import type { Item } from './log.js';

export interface WorkItem {
  id: string;
  kind: WorkKind;
  status: WorkStatus;
  /** Its title. */
  text: string;
  author: string;
  parent: string | null;
  /** A feature's own branch, or the batch branch of a standalone job. */
  branch: string | null;
  /** `fix` or `docs`, for a standalone job. */
  type: string | null;
  /** The commit that closed it last. */
  commit: string | null;
  /** False for what an agent added, until a person starts or accepts it. It stays in its clone. */
  accepted: boolean;
  createdAt: string;
  updatedAt: string;
}

export const WORK_LETTERS = { feature: 'F', job: 'J', task: 'T' } as const;

/** Undefined for a learning. */
export function workOf(item: Item): WorkItem | undefined {
  const kind = WORK_KINDS.find((each) => item.id.startsWith(WORK_LETTERS[each]));
  if (!kind) return undefined;
  const { id, text = '', author = 'unknown', createdAt, updatedAt } = item;
  const { parent = null, branch = null, type = null, commit = null } = item;
  const status = WORK_STATUSES.find((each) => each === item.status) ?? 'open';
  const place = { parent, branch, type, commit };
  return {
    id,
    kind,
    status,
    text,
    author,
    ...place,
    accepted: !item.isProposal,
    createdAt,
    updatedAt,
  };
}

/** Only a feature holds jobs and only a job holds tasks, so no data from elsewhere can form a cycle. */
export function childrenOf(parent: WorkItem, all: readonly WorkItem[]): WorkItem[] {
  const kind = WORK_KINDS[WORK_KINDS.indexOf(parent.kind) + 1];
  return all.filter((item) => item.parent === parent.id && item.kind === kind);
}

/** Those that no other item holds. */
export function rootsOf(items: readonly WorkItem[]): WorkItem[] {
  const held = new Set(items.flatMap((item) => childrenOf(item, items)));
  return items.filter((item) => !held.has(item));
}

export function withDescendants(item: WorkItem, all: readonly WorkItem[]): WorkItem[] {
  return [item, ...childrenOf(item, all).flatMap((child) => withDescendants(child, all))];
}
