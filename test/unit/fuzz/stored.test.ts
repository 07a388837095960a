/** What comes out of git: its own answers, trees that teammates wrote, and the search over them. */
import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { inflatedSize } from '../../../src/git/http/pack-size.js';
import { TreeView } from '../../../src/git/tree-view.js';
import { fieldsSchema } from '../../../src/store/memory/fields.js';
import { emptyLog, mergeLogs, reduce, withOperation } from '../../../src/store/memory/log.js';
import { summarizeEvents } from '../../../src/analysis/summary/summarize.js';
import { summaryText } from '../../../src/analysis/summary/text.js';
import { termsOf } from '../../../src/base/terms.js';
import { excerptOf } from '../../../src/search/excerpt.js';
import { queryOf, rank } from '../../../src/search/rank.js';
import { SearchIndex } from '../../../src/search/search-index.js';
import { recordOf, recordSchema } from '../../../src/store/index/record.js';
import { itemFolder, MemoryTree } from '../../../src/store/memory/tree.js';
import { StoredSession } from '../../../src/store/stored-session.js';
import { changed, changesTo, holds, textOf } from '../../support/fuzz.js';
import { linesOf } from '../../support/samples.js';

const AT = '2026-01-05T10:00:00.000Z';
const HEADER = { format: 1, agent: 'amp', id: 's1', author: 'Dev <dev@example.com>', start: AT };
const EVENTS = [
  { kind: 'head', branch: 'main', sha: 'abc1234' },
  { kind: 'prompt', text: 'Fix the total', hook: true },
  { kind: 'plan', text: '# Round it' },
  { kind: 'read', tool: 'Read', path: 'src/a.js' },
  { kind: 'edit', path: 'src/a.js', op: 'edit', added: 1, removed: 0, patch: '@@ @@\n+a()' },
  { kind: 'command', command: 'npm test', kinds: ['test'], exit: 1, failed: true, error: 'No' },
  { kind: 'refusal', tool: 'Bash', by: 'person' },
  { kind: 'usage', model: 'm', input: 1, output: 1, cacheRead: 0, cacheWrite: 0 },
  { kind: 'commit', sha: 'abc1234', subject: 'Round' },
  { kind: 'reply', text: 'Done.' },
].map((event, number) => ({ id: `e${number}`, at: AT, ...event }));

/** Objects in memory. `add` takes `{name: text or folder}`, and a tree stands for its commit. */
function objectStore() {
  const stored = new Map();
  const add = (content) => {
    const entry = ([name, inner]) => ({ name, oid: add(inner), isTree: typeof inner === 'object' });
    const object = typeof content === 'object' ? Object.entries(content).map(entry) : content;
    const oid = createHash('sha1').update(JSON.stringify(object)).digest('hex');
    stored.set(oid, object);
    return oid;
  };
  const child = (tree, wanted) => stored.get(tree?.find?.(({ name }) => name === wanted)?.oid);
  const at = (root, path) => (path ? path.split('/') : []).reduce(child, stored.get(root));
  return {
    add,
    readCommit: async (tree) => ({ tree, parents: [], message: '' }),
    readTree: async (root, path) => (Array.isArray(at(root, path)) ? at(root, path) : []),
    readBlob: async (root, path) =>
      typeof at(root, path) === 'string' ? Buffer.from(at(root, path)) : undefined,
  };
}

test("a teammate's damaged session is skipped, or gives a valid record in any order", async () => {
  const sound = { header: HEADER, events: EVENTS, summary: summarizeEvents(HEADER, EVENTS) };
  const read = async (...versions) => {
    const objects = objectStore();
    const tips = versions.map(({ header = '', events, summary = '' }) =>
      objects.add({
        'session.json': JSON.stringify(header),
        'summary.json': JSON.stringify(summary),
        events: { 'a.jsonl': linesOf([events].flat()) },
      }),
    );
    const session = await StoredSession.open(objects, 'amp.s1', tips, undefined).catch((error) => {
      expect(error.name).toBe('UnreadableRef');
    });
    if (!session) return undefined;
    const summary = await session.summary();
    recordSchema.parse(recordOf(summary, session.tip));
    expect(summaryText(summary)).not.toContain('\u001b');
    return session.events();
  };
  expect(await read(sound)).toEqual(EVENTS);
  await holds(200, changesTo(sound), changesTo({ events: EVENTS }), async (changes, others) => {
    const damaged = changed(sound, changes);
    const other = { ...changed(sound, others), summary: undefined };
    await read(damaged);
    await read(other);
    expect(await read(damaged, other)).toEqual(await read(other, damaged));
  });
});

test("a teammate's damaged operations give a valid item, and can be built on", async () => {
  const id = 'L0123abcd';
  const guard = { action: 'deny', commands: ['npm i'], paths: [] };
  const set = { kind: 'rule', status: 'active', text: 'Use pnpm', tags: ['a'], guard };
  const first = { clock: 1, at: AT, by: HEADER.author, action: 'add', set };
  const retiring = { at: AT, by: HEADER.author, action: 'retire', set: { status: 'retired' } };
  await holds(200, changesTo(first), async (changes) => {
    const objects = objectStore();
    const ops = { '000001-0123456789ab.json': JSON.stringify(changed(first, changes)) };
    const folders = itemFolder(id).split('/');
    const root = objects.add(folders.reduceRight((inner, name) => ({ [name]: inner }), { ops }));
    const log = await new MemoryTree(new TreeView(objects, root)).log(id);
    expect(mergeLogs(emptyLog(id), log).files).toEqual(new Map(Object.entries(ops)));
    expect(fieldsSchema.parse(reduce(withOperation(log, retiring))).status).toBe('retired');
  });
});

test("a pack's size is never counted too low", async () => {
  const blobs = fc.array(fc.uint8Array({ maxLength: 2000, size: 'max' }), { maxLength: 5 });
  await holds(100, blobs, (all) => {
    const header = Buffer.from([...Buffer.from('PACK'), 0, 0, 0, 2, 0, 0, 0, all.length]);
    const entries = all.flatMap((blob) => [
      Buffer.of(0xb0 | (blob.length & 0xf), blob.length >> 4),
      deflateSync(blob),
    ]);
    const size = inflatedSize(Buffer.concat([header, ...entries]), Infinity);
    expect(size).toBeGreaterThanOrEqual(Buffer.concat(all).length);
  });
});

test('any text is found by itself, and no query is taken for search syntax', async () => {
  const text = textOf([' OR ', ' NEAR(', ' NOT ', '^', 'strong:', 'parseURL', ' total ', 'ß', 'İ']);
  await holds(150, text, text, async (stored, asked) => {
    const database = new Database(':memory:');
    const index = new SearchIndex(database);
    const passages = [{ source: 'prompt', text: stored }];
    index.put({ key: 'a', version: '1', subject: { kind: 'session' }, passages });
    index.recount();
    const found = (words) => rank(index, queryOf(index, words), 5, () => true);
    expect(await found(stored)).toHaveLength(Math.min(1, termsOf(stored).length));
    for (const { score } of await found(asked)) expect(score).toBeGreaterThan(0);
    const { passage, highlights } = excerptOf(stored, queryOf(index, asked));
    for (const [start, end] of highlights) expect(passage.slice(start, end)).not.toBe('');
    database.close();
  });
});
