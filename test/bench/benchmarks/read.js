import assert from 'node:assert/strict';
import { storeOf } from '../fixtures.js';
import { fileNumbered } from '../generate/text.js';
import { emptyNode, race } from '../measure.js';
import { number, printRace } from '../report.js';

export default async function read(scratch, { sessions, rounds = 21 }) {
  const repo = storeOf(scratch, sessions);
  const command = (label, ...args) => {
    const rows = repo.json(...args).length;
    const check = (stdout) => assert.ok(stdout.split('\n').length > rows);
    const prepare = () => ({ repo, args: [scratch.program, ...args], check });
    return { name: `${label} (${number(rows)} rows)`, prepare };
  };
  const [busiest, ordinary] = [fileNumbered(0), fileNumbered(200)];
  const contenders = [
    emptyNode(repo),
    command('list --recent=20', 'list', '--recent=20'),
    command('query --file, an ordinary file', 'query', '--file', ordinary),
    command('query --file --recent=20, the busiest', 'query', '--file', busiest, '--recent=20'),
    command('query --file, the busiest', 'query', '--file', busiest),
  ];
  printRace(`Reading at ${number(sessions)} sessions`, await race(contenders, rounds), {
    maxRatio: 3,
  });

  const report = (...args) => {
    const check = (stdout) => assert.match(stdout, /\d+ sessions/);
    return {
      name: args.join(' '),
      prepare: () => ({ repo, args: [scratch.program, ...args], check }),
    };
  };
  const reports = [emptyNode(repo), report('digest', '--since', '2000-01-01'), report('graph')];
  printRace(`Reports over all ${number(sessions)}`, await race(reports, Math.min(rounds, 5)));
}
