import assert from 'node:assert/strict';
import { remoteOf } from '../fixtures.js';
import { emptyNode, race } from '../measure.js';
import { kilobytes, number, printRace, printTable } from '../report.js';
import { cloneOf, memberOf, recordSession } from '../team.js';
import { trafficOf } from '../traffic.js';

const FIRST_SYNC_ROUNDS = 3;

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

export default async function sync(scratch, { sessions, rounds = 9 }) {
  const remote = remoteOf(scratch, sessions);
  const [writer, reader] = ['writer', 'reader'].map((name) => memberOf(scratch, remote, name));
  const run = (repo, check) => ({ repo, args: [scratch.program, 'sync', '--json'], check });
  const size = `at ${number(sessions)} sessions`;

  const idle = { name: 'nothing new', prepare: () => run(reader, expecting({})) };
  printRace(`A sync ${size}`, await race([emptyNode(reader), idle], rounds * 2 + 1), {
    maxRatio: 6,
  });

  printTraffic(scratch, `What a sync moves ${size}`, { remote, writer, reader });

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
  const withNews = [
    emptyNode(reader),
    { name: 'pushed', prepare: push },
    { name: 'fetched', prepare: fetch },
  ];
  printRace(`A sync with one new session ${size}`, await race(withNews, rounds));

  const fetchesSome = (stdout) => assert.ok(outcomeOf(stdout).fetched.length > 0);
  const first = {
    name: 'sync',
    prepare: () => run(cloneOf(scratch, remote, 'newcomer'), fetchesSome),
  };
  printRace(
    `A clone's first sync ${size}`,
    await race([emptyNode(reader), first], Math.min(rounds, FIRST_SYNC_ROUNDS)),
  );
}
