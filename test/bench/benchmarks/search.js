import assert from 'node:assert/strict';
import { storeOf } from '../fixtures.js';
import { emptyNode, race } from '../measure.js';
import { number, printRace } from '../report.js';

const QUERIES = ['file', 'stream buffer error', 'why does the callback return an empty string'];

export default async function search(scratch, { sessions, rounds = 21 }) {
  const repo = storeOf(scratch, sessions);
  repo.backstory('search', 'builds the cache');
  const check = (stdout) => assert.equal(JSON.parse(stdout).length, 10);
  const contenders = QUERIES.map((words) => ({
    name: `search ${words}`,
    prepare: () => ({ repo, args: [scratch.program, 'search', words, '--json'], check }),
  }));
  const results = await race([emptyNode(repo), ...contenders], rounds);
  printRace(`Searching ${number(sessions)} sessions`, results);
}
