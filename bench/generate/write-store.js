// Fills the current repository with a year of brief sessions, folded. It calls the store's own code,
// since import and sweep would first write, and then delete, a ref for each of them.
import { sessionOfYear } from './session.js';
import * as shape from './shape.js';
import { bundleStore } from './store-code.js';
import { codeLines, prose } from './text.js';

const SESSIONS_PER_BATCH = 5000;
const [AGENT, AUTHOR] = ['claude-code', 'Colleague <colleague@example.com>'];

const total = Number(process.argv[2]);
const store = await bundleStore(process.argv[3]);

/** As much as the index knows of a whole session, without its bulk. */
function briefEvents(session) {
  const { random, files, root, branch } = session;
  const edits = files.map((file) => ({
    kind: 'edit',
    tool: 'Edit',
    path: file.slice(root.length + 1),
    op: 'edit',
    added: 1,
    removed: 0,
    patch: `@@ -0,0 +1 @@\n+${codeLines(random, 1)[0]}\n`,
  }));
  return [
    { kind: 'prompt', text: session.request() },
    { kind: 'head', branch },
    ...edits,
    { kind: 'reply', text: prose(random, random.size(shape.REPLY)) },
  ].map((event, position) => {
    const at = new Date(session.clock + position * 4000).toISOString();
    return { id: session.ids.letters(9), at, ...event };
  });
}

async function writeSessions(repository, first, count) {
  const sessions = Array.from({ length: count }, (_, offset) => {
    const session = sessionOfYear(first + offset, total);
    const events = briefEvents(session);
    const key = { agent: AGENT, id: session.id, author: AUTHOR };
    const summary = store.summarizeEvents(key, events);
    const header = { format: store.FORMAT_VERSION, ...key, start: summary.session.start };
    const { commits } = store.turnCommits({ header, events, summary, storedChunks: 0 });
    return { summary, parents: [], commits };
  });
  const tips = await store.writeCommits(repository, sessions);
  return sessions.map(({ summary }, position) => store.recordOf(summary, tips[position]));
}

const repository = await store.Repository.open('.');
const { objects } = repository;
const records = [];
let index = store.IndexTree.empty(objects);
for (let first = 0; first < total; first += SESSIONS_PER_BATCH) {
  const batch = await writeSessions(repository, first, Math.min(SESSIONS_PER_BATCH, total - first));
  const changes = new Map(batch.map((record) => [store.sessionSlug(record), record]));
  index = await store.IndexTree.open(objects, await store.extendIndex(repository, index, changes));
  records.push(...batch);
}

const folded = new Set(store.sessionsToFold(records));
const refs = records
  .filter((record) => !folded.has(record))
  .map((record) => ({ ref: store.sessionRef(record), to: record.tip }));
for (const [month, group] of store.byMonth([...folded])) {
  const entries = new Map(group.map((record) => [store.sessionSlug(record), [record.tip]]));
  const { tip } = await store.Archive.empty(objects, month).with(repository, entries);
  refs.push({ ref: `${store.NAMESPACE}/${store.archiveName(month)}`, to: tip });
}
await store.updateRefs(repository, [...refs, { ref: store.INDEX_REF, to: index.tip }]);
repository.close();
