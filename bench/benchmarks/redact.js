import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GeneratedSession } from '../generate/session.js';
import { race } from '../measure.js';
import { number, printRace } from '../report.js';

const CALLS = 12;
const MANY = 5000;

const madeUp = (seed) => createHash('sha256').update(String(seed)).digest('base64url');
const listOf = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/** A session that gains a turn in each round, in a checkout with this much to look for. */
function flushWith(scratch, { terms, values }) {
  const repo = scratch.repo(`redact-${terms}-${values}`);
  const folder = scratch.folder(`redact-${terms}-${values}-transcript`);
  const names = listOf(terms, (at) => `Customer ${madeUp(at).slice(0, 10)}`);
  const settings = listOf(values, (at) => `SERVICE_${at}_TOKEN=${madeUp(at)}\n`);
  writeFileSync(join(repo.path, '.backstory.yml'), `redact:\n  terms: ${JSON.stringify(names)}\n`);
  writeFileSync(join(repo.path, '.env'), settings.join(''));

  const session = new GeneratedSession('redact', { root: repo.path });
  const check = (stdout) => assert.deepEqual(JSON.parse(stdout).recorded, [session.id]);
  const prepare = (round) => {
    const [prompt, ...calls] = session.turn({ seed: round, calls: CALLS }).payloads;
    const transcript_path = session.pathIn(folder);
    repo.hook({ ...prompt, transcript_path });
    session.appendTo(folder);
    for (const call of calls) repo.hook({ ...call, transcript_path });
    return { repo, args: [scratch.program, 'flush', '--json'], check };
  };
  return { name: `terms: ${number(terms)}, .env values: ${number(values)}`, prepare };
}

export default async function redact(scratch, { rounds = 7 }) {
  const amounts = [
    { terms: 1, values: 1 },
    { terms: MANY, values: 1 },
    { terms: 1, values: MANY },
  ];
  const flushes = amounts.map((amount) => flushWith(scratch, amount));
  printRace('A flush with much to redact', await race(flushes, rounds));
}
