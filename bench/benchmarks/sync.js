import assert from 'node:assert/strict';
import { remoteOf } from '../fixtures.js';
import { raceSizes } from '../growth.js';
import { kilobytes, number, printTable } from '../report.js';
import { cloneOf, memberOf, recordSession } from '../team.js';
import { trafficOf } from '../traffic.js';

function outcomeOf(stdout) {
  const { ok, remotes } = JSON.parse(stdout);
  assert.ok(ok, stdout);
  const [{ fetched, pushed }] = remotes;
  return { fetched, pushed };
}

function expecting(moved) {
  return (stdout) => assert.deepEqual(outcomeOf(stdout), { fetched: [], pushed: [], ...moved });
}

function packedBytes(repo, id) {
  const input = Buffer.from(`refs/backstory/sessions/claude-code/${id}\n`);
  const args = ['pack-objects', '--revs', '--stdout', '--quiet'];
  return repo.run('git', args, { input, encoding: 'buffer' }).length;
}

function printTraffic(scratch, title, { remote, writer, reader }) {
  const syncing = (repo, check) =>
    trafficOf(scratch, repo, () => check(repo.backstory('sync', '--json')));
  const id = recordSession(scratch, writer, 'counted');
  const size = packedBytes(writer, id);
  const counts = {
    'one new session, pushed': syncing(writer, expecting({ pushed: [id] })),
    'one new session, fetched': syncing(reader, expecting({ fetched: [id] })),
    'nothing new': syncing(reader, expecting({})),
    'the first sync': syncing(cloneOf(scratch, remote, 'newcomer'), outcomeOf),
  };
  const rows = Object.entries(counts).map(([name, { data, advertised, advertisements }]) => [
    name,
    kilobytes(data),
    name.startsWith('one') ? `${(data / size).toFixed(2)}x` : '',
    `${kilobytes(advertised)} in ${advertisements}`,
  ]);
  printTable(title, [
    ['', 'data', 'ratio', 'lists of refs'],
    ['the session, packed', kilobytes(size)],
    ...rows,
  ]);
}

export default async function sync(scratch, { sizes, rounds = 9 }) {
  const syncs = new Map(sizes.map((size) => [size, syncsAt(scratch, size)]));
  const compare = (title, kind, count) =>
    raceSizes(title, { scratch, sizes, rounds: count }, (size) => syncs.get(size)[kind]);
  await compare('A sync with nothing new', 'idle', rounds * 2 + 1);
  await compare('A sync with one new session', 'small', rounds);
  await compare("A clone's first sync", 'first');
}

function syncsAt(scratch, size) {
  const remote = remoteOf(scratch, size);
  const writer = memberOf(scratch, remote, `writer-${size}`);
  const reader = memberOf(scratch, remote, `reader-${size}`);
  printTraffic(scratch, `What a sync moves at ${number(size)} sessions`, {
    remote,
    writer,
    reader,
  });

  const run = (repo, check) => ({ repo, args: [scratch.program, 'sync', '--json'], check });
  const idle = () => run(reader, expecting({}));
  const push = (round) => {
    writer.backstory('sync');
    return run(writer, expecting({ pushed: [recordSession(scratch, writer, `pushed ${round}`)] }));
  };
  const fetch = (round) => {
    writer.backstory('sync');
    reader.backstory('sync');
    const id = recordSession(scratch, writer, `fetched ${round}`);
    writer.backstory('sync');
    return run(reader, expecting({ fetched: [id] }));
  };
  const fetchesSome = (stdout) => assert.ok(outcomeOf(stdout).fetched.length > 0);
  const first = () => run(cloneOf(scratch, remote, 'newcomer'), fetchesSome);
  return {
    idle: [{ name: 'sync, nothing new', prepare: idle, maxRatio: 6, growth: 'flat' }],
    small: [
      { name: 'sync, one session pushed', prepare: push, maxRatio: 15, growth: 'flat' },
      { name: 'sync, one session fetched', prepare: fetch, maxRatio: 15, growth: 'flat' },
    ],
    first: [{ name: "a clone's first sync", prepare: first, growth: 'flat' }],
  };
}
