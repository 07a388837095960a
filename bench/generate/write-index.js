// Gives the current repository, a remote, a year of folded sessions that exist only in its index.
// Nothing but opening one needs its content, and writing that would take an hour at a million.
import { Random } from './random.js';
import { bundleStore } from './store-code.js';
import { someFile } from './text.js';

const SESSIONS_PER_COMMIT = 10_000;
const YEAR = { start: Date.UTC(2024, 0), length: Date.UTC(2025, 0) - Date.UTC(2024, 0) };

const total = Number(process.argv[2]);
const store = await bundleStore(process.argv[3]);
const repository = await store.Repository.open('.');
const from = await repository.objects.resolve(store.INDEX_REF);
const models = await (await store.IndexTree.open(repository.objects, from)).allRecords();
const random = new Random('index');

function recordAt(position) {
  const model = models[position % models.length];
  const date = new Date(YEAR.start + (YEAR.length * position) / total).toISOString();
  const files = [...new Set(model.files.map(() => someFile(random)))];
  return { ...model, id: random.uuid(), date, end: date, files, tip: random.hex(40) };
}

const commit = (parents, changes) =>
  store.writeCommit(repository, parents, {
    author: store.TOOL_AUTHOR,
    time: new Date(),
    message: 'Generate sessions',
    changes: [store.FORMAT_FILE, ...changes],
  });

let tip = from;
const archives = new Map();
for (let first = 0; first < total; first += SESSIONS_PER_COMMIT) {
  const length = Math.min(SESSIONS_PER_COMMIT, total - first);
  const records = Array.from({ length }, (_, offset) => recordAt(first + offset));
  const changes = records.flatMap((record) => store.replace(undefined, record));
  for (const [month, group] of store.byMonth(records)) {
    const entries = group.map((each) => ({
      path: store.idPath(store.sessionSlug(each)),
      content: `${each.tip}\n`,
    }));
    const archive = await commit(archives.has(month) ? [archives.get(month)] : [], entries);
    archives.set(month, archive);
    const { tree } = await repository.objects.readCommit(archive);
    changes.push({ path: `archives/${month}/tip`, content: `${archive}\n` });
    changes.push({ path: `archives/${month}/tree`, oid: tree, isTree: true });
  }
  tip = await commit([tip], changes);
}
const refs = [...archives].map(([month, to]) => ({
  ref: `${store.NAMESPACE}/${store.archiveName(month)}`,
  to,
}));
await store.updateRefs(repository, [...refs, { ref: store.INDEX_REF, from, to: tip }]);
repository.close();
