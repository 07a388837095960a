/** One operation log carries learnings and work alike. */
import * as z from 'zod/mini';
import { shortHash } from '../../base/hash.js';
import { voucherOf } from '../../base/identity.js';
import { parseJson } from '../../base/json.js';
import { compareText } from '../../base/text.js';
import { timeSchema } from '../../events/schema.js';
import { type Fields, fieldsSchema } from './fields.js';
import { withStoredGuard } from './stored-guard.js';

const operationSchema = z.object({
  /** A Lamport clock: one more than any that its writer had seen on this item. */
  clock: z.int().check(z.minimum(1), z.maximum(999_999_999)),
  at: timeSchema,
  by: z.string(),
  action: z.string(),
  set: fieldsSchema,
});

export const removalSchema = z.object({
  reason: z.string(),
  at: timeSchema,
  by: z.string(),
  /** The operations that were removed. One that is not among them brings the item back. */
  operations: z.array(z.string()),
});

export type Operation = z.infer<typeof operationSchema>;
export type Removal = z.infer<typeof removalSchema>;

export interface ItemLog {
  id: string;
  /** Each operation's JSON, by file name. What this version cannot read is carried along. */
  files: ReadonlyMap<string, string>;
  removal?: Removal;
}

export interface Item extends Fields {
  id: string;
  createdAt: string;
  updatedAt: string;
  /** An agent wrote it, and no person has accepted it. */
  isProposal?: boolean;
  /** When it last became active, or was accepted. */
  acceptedAt?: string;
  /** Who wrote or accepted it as it reads now, by `voucherOf`. */
  vouchedBy: string[];
}

export const OPERATION_NAME = /^\d{6,9}-[0-9a-f]{12}\.json$/;

/** What an agent is told, and when. A change to any of these needs vouching for anew. */
const CONTENT = [
  'text',
  'kind',
  'guard',
  'scriptPatterns',
  'paths',
  'signature',
  'onCommands',
  'when',
  'hold',
] as const;

export function emptyLog(id: string): ItemLog {
  return { id, files: new Map() };
}

/** In the order in which they apply: by clock, then by hash. */
export function operationsOf({ files }: ItemLog): (Operation & { name: string })[] {
  return [...files]
    .flatMap(([name, json]) => {
      const operation = operationSchema.safeParse(parseJson(json)).data;
      return operation ? { ...operation, name } : [];
    })
    .sort((a, b) => a.clock - b.clock || compareText(a.name, b.name));
}

export function withOperation(log: ItemLog, operation: Omit<Operation, 'clock'>): ItemLog {
  const seen = [...log.files.keys(), ...(log.removal?.operations ?? [])].map((name) =>
    parseInt(name, 10),
  );
  const clock = seen.reduce((highest, each) => Math.max(highest, each), 0) + 1;
  const set = withStoredGuard(operation.set, () => reduce(log));
  const json = `${JSON.stringify(operationSchema.parse({ clock, ...operation, set }))}\n`;
  const name = `${String(clock).padStart(6, '0')}-${shortHash(json, 12)}.json`;
  return { ...log, files: new Map([...log.files, [name, json]]) };
}

/** Each field has the value of the last operation that set it. The others stay in the log. */
export function reduce(log: ItemLog): Item | undefined {
  const operations = operationsOf(log);
  const [first] = operations;
  if (!first) return undefined;
  const item: Item = { id: log.id, createdAt: first.at, updatedAt: first.at, vouchedBy: [] };
  let contentClock = 0;
  for (const operation of operations) {
    const { clock, at, by, set, name } = operation;
    const voucher = voucherOf(by, name);
    const changes = (field: keyof Fields) =>
      field in set && JSON.stringify(set[field]) !== JSON.stringify(item[field]);
    if (CONTENT.some(changes)) {
      item.vouchedBy = [voucher];
      contentClock = clock;
    } else if (accepts(operation) && (clock > contentClock || 'text' in set)) {
      // With the same clock, whoever accepted it had not seen the change.
      item.vouchedBy.push(voucher);
    }
    if (accepts(operation) && item.status !== 'active') item.acceptedAt = at;
    Object.assign(item, set, { updatedAt: at > item.updatedAt ? at : item.updatedAt });
  }
  if (!item.acceptedAt && operations.some(proposes)) item.isProposal = true;
  return item;
}

/** Only a person does this. Work has no active status, so there the action tells. */
export function accepts({ action, set }: Operation): boolean {
  return set.status === 'active' || action === 'accept';
}

/** An agent's own words. A correction is added only by an agent that quotes one. */
export function proposes({ action, set }: Operation): boolean {
  const isAgents = set.origin === 'agent' || (set.origin === 'correction' && action === 'add');
  return isAgents && set.status !== 'active';
}

/** Commutative, associative and idempotent: operations and removals only ever add up. */
export function mergeLogs(a: ItemLog, b: ItemLog): ItemLog {
  const files = new Map(a.files);
  for (const [name, json] of b.files) if (json < (files.get(name) ?? '~')) files.set(name, json);
  return { id: a.id, files, removal: mergeRemovals(a.removal, b.removal) };
}

export function isRemoved({ files, removal }: ItemLog): boolean {
  return (
    removal !== undefined && [...files.keys()].every((name) => removal.operations.includes(name))
  );
}

export function withRemoval(log: ItemLog, removal: Omit<Removal, 'operations'>): ItemLog {
  return mergeLogs(log, {
    ...log,
    removal: { ...removal, operations: [...log.files.keys()].sort() },
  });
}

function mergeRemovals(a: Removal | undefined, b: Removal | undefined): Removal | undefined {
  if (!a || !b) return a ?? b;
  const latest = `${a.at} ${a.by} ${a.reason}` > `${b.at} ${b.by} ${b.reason}` ? a : b;
  return { ...latest, operations: [...new Set([...a.operations, ...b.operations])].sort() };
}
