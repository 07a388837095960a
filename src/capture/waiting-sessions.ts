/** Sessions whose events wait in the spool, as they do while the settings have a mistake. */
import { observationsOf } from '../agents/adapter.js';
import { isFile } from '../agents/jsonl/files.js';
import { adapterNamed } from '../agents/registry.js';
import { distinct } from '../base/groups.js';
import { sessionSlug, type SessionKey } from '../events/session-key.js';
import { readSpoolRecord, type SpoolRecord } from './spool-record.js';
import { listSpool } from './spool.js';

function waitingSessions(
  commonDir: string,
  accepts: (record: SpoolRecord) => boolean,
): SessionKey[] {
  const found = new Map<string, SessionKey>();
  for (const entry of listSpool(commonDir)) {
    const record = found.has(entry.slug) ? undefined : readSpoolRecord(entry);
    if (!record || 'problem' in record || !accepts(record)) continue;
    found.set(entry.slug, { agent: record.header.agent, id: record.header.id });
  }
  return [...found.values()];
}

/** Those whose payloads hold a text, or the transcript that the next flush will read. */
export function waitingWithText(commonDir: string, holdsText: (json: string) => boolean) {
  const searched = new Set<string>();
  return waitingSessions(commonDir, ({ header, payload }) => {
    if (holdsText(JSON.stringify(payload))) return true;
    const { agent, id, transcriptPath: path } = header;
    if (!path || searched.has(path) || !isFile(path)) return false;
    searched.add(path);
    for (const seen of observationsOf(adapterNamed(agent), { id, path })) {
      if (holdsText(JSON.stringify(seen))) return true;
    }
    return false;
  });
}

/** The session with this id or start of one. A whole id wins, and then a stored session. */
export async function storedOrWaiting(
  commonDir: string,
  name: string,
  findStored: () => Promise<SessionKey>,
): Promise<SessionKey> {
  const namesOf = ({ agent, id }: SessionKey) => [id, `${agent}/${id}`];
  const waiting = waitingSessions(
    commonDir,
    ({ header }) => name !== '' && namesOf(header).some((each) => each.startsWith(name)),
  );
  const exact = waiting.find((key) => namesOf(key).includes(name));
  return findStored().then(
    (stored) => (exact && sessionSlug(exact) !== sessionSlug(stored) ? exact : stored),
    (error: unknown) => {
      const [only, another] = exact ? [exact] : distinct(waiting);
      if (only && !another) return only;
      throw error;
    },
  );
}
