import { distinct, mapInGroups } from '../base/groups.js';
import { sessionSlug, type SessionKey } from '../events/session-key.js';
import { objectsEverUnder } from '../git/history.js';
import type { Repository } from '../git/repository.js';
import { openArchives } from './archive.js';
import type { Holdings } from './holdings.js';
import { RECORDS } from './index/paths.js';
import { recordSchema } from './index/record.js';
import { refOfSlug } from './layout.js';
import { listOriginals } from './originals.js';
import { ShadowBranch } from './shadow-branch.js';
import { parseStored, unlessUnreadable } from './stored-json.js';

const SESSIONS_AT_ONCE = 16;
const RECORDS_AT_ONCE = 1000;

/**
 * All sessions that hold a string, in any of these refs or in a kept original. That includes cleaned ones which
 * an archive or the history of an index still has. The string is given to no other process.
 */
export async function findText(
  repository: Repository,
  held: Holdings,
  text: string,
): Promise<SessionKey[]> {
  const { objects } = repository;
  const holdsText = matcherFor(text);
  const sets = [held.refs.own, ...held.refs.copies];
  const archives = (await Promise.all(sets.map((set) => openArchives(objects, set)))).flat();

  const inSessions = await mapInGroups(
    SESSIONS_AT_ONCE,
    await held.allTips(archives),
    async ([slug, tips]) => {
      for (const tip of tips) {
        const branch = await unlessUnreadable(ShadowBranch.open(objects, refOfSlug(slug), tip));
        for await (const { lines } of branch?.chunkLines() ?? []) {
          if (lines.some(holdsText)) return branch?.header;
        }
      }
      return undefined;
    },
  );

  const everIndexed = await objectsEverUnder(
    repository,
    distinct(sets.map(({ index }) => index)),
    RECORDS,
  );
  const inRecords = await mapInGroups(RECORDS_AT_ONCE, everIndexed, async ({ oid }) => {
    const blob = await objects.readBlob(oid);
    return blob && holdsText(blob.toString()) ? parseStored(recordSchema, blob) : undefined;
  });
  const inOriginals = await mapInGroups(1, await listOriginals(repository), async (original) =>
    (await original.hasLine(holdsText)) ? original.key : undefined,
  );
  const found = distinct<SessionKey>([...inSessions, ...inRecords, ...inOriginals]);
  const bySlug = new Map(found.map(({ agent, id }) => [sessionSlug({ agent, id }), { agent, id }]));
  return [...bySlug].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, key]) => key);
}

/** Looks in JSON text. In a patch, each line of the string has a marker before it. */
export function matcherFor(text: string): (json: string) => boolean {
  const lines = text.split(/\r?\n/).map((line) => JSON.stringify(line.trim()).slice(1, -1));
  return (json) => lines.every((line) => json.includes(line));
}
