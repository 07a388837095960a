import { sessionSlug } from '../../events/session-key.js';
import type { Repository } from '../../git/repository.js';
import type { Clone } from '../../reading/clone.js';
import { CacheFile } from '../../store/cache-file.js';
import type { SessionRecord } from '../../store/index/record.js';
import { repliesIn, type Reply } from './replies.js';

/** Without field names, and with `names` by position, the file is a third of the size. */
type Row = [
  id: string,
  time: number,
  model: number,
  branch: number,
  isSubagent: number,
  input: number,
  output: number,
  cacheRead: number,
  cacheWrite: number,
  cacheWrite1h: number,
];

interface Cached {
  version: string;
  names: string[];
  rows: Row[];
}

export function replyCache(repository: Repository) {
  return new CacheFile<[slug: string, Cached][]>(repository, 'replies');
}

/** Only sessions that changed since the last call are read. An unreadable one has no replies. */
export async function repliesOfSessions(
  clone: Clone,
  records: readonly SessionRecord[],
): Promise<{ record: SessionRecord; replies: Reply[] }[]> {
  const file = replyCache(clone.repository);
  const cache = new Map(file.read());
  const current = (record: SessionRecord) => {
    const cached = cache.get(sessionSlug(record));
    return cached?.version === versionOf(record) ? cached : undefined;
  };
  const stale = records.filter((record) => !current(record));
  if (stale.length > 0) {
    for (const session of await clone.open(stale)) {
      const { record } = session;
      const events = await session.eventsIfReadable();
      if (events) cache.set(sessionSlug(record), packed(versionOf(record), repliesIn(events)));
      else clone.warn(`Session ${record.id} could not be read, so its cost is left out.`);
    }
    file.write([...cache]);
  }
  return records.map((record) => {
    const cached = current(record);
    return { record, replies: cached ? unpacked(cached) : [] };
  });
}

/** A session that is read from several tips can grow while its record names the same one. */
function versionOf({ tip, date, end, turns }: SessionRecord): string {
  return `${tip} ${date} ${end} ${turns}`;
}

function packed(version: string, replies: readonly Reply[]): Cached {
  const names = [
    ...new Set(replies.flatMap(({ model, branch }) => (branch ? [model, branch] : [model]))),
  ];
  const rows = replies.map((reply): Row => [
    reply.id,
    reply.time,
    names.indexOf(reply.model),
    reply.branch ? names.indexOf(reply.branch) : -1,
    Number(reply.isSubagent),
    reply.input,
    reply.output,
    reply.cacheRead,
    reply.cacheWrite,
    reply.cacheWrite1h,
  ]);
  return { version, names, rows };
}

/** By index, since destructuring a row takes several times as long. */
function unpacked({ names, rows }: Cached): Reply[] {
  return rows.map((row) => ({
    id: row[0],
    time: row[1],
    model: names[row[2]] ?? '',
    branch: names[row[3]],
    isSubagent: row[4] === 1,
    input: row[5],
    output: row[6],
    cacheRead: row[7],
    cacheWrite: row[8],
    cacheWrite1h: row[9],
  }));
}
