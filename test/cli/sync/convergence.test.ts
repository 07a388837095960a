import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { MemoryHistory } from '../../support/memory-history.js';
import { idsIn, imported, reachableText, Team } from '../../support/team.js';

const CLONES = 3;
const STEPS = 36;
const DAY = 24 * 60 * 60_000;
const SEEDS = (process.env.BACKSTORY_TEST_SEEDS ?? '1 2 3').split(' ').map(Number);

const step = fc.record({
  action: fc.constantFrom(
    ...['record', 'record', 'record', 'resume', 'resume', 'resume', 'private'],
    ...['sync', 'sync', 'sync', 'sync', 'sync', 'fold', 'fold', 'clean', 'purge', 'wipe'],
  ),
  remembers: fc.constantFrom(
    ...['add', 'add', 'add', 'edit', 'edit', 'edit', 'retire', 'restore', 'restore', 'purge'],
    ...Array(5).fill(undefined),
  ),
  who: fc.nat(CLONES - 1),
  pick: fc.nat(1000),
  refused: fc.constantFrom(
    '',
    '',
    '',
    '',
    '',
    'memory',
    'index',
    'sessions',
    'tombstones',
    'archive',
    'refs',
  ),
});

/** What should be true, kept apart from what the program does. */
class History {
  /** A turn is a day after the last, long ago, and its prompt is unique. */
  turns = [];
  cleanedThrough = new Map();
  lastRecords = new Map();
  purged = new Set();
  private = new Set();
  memory = new MemoryHistory();

  constructor(public team) {
    this.clones = Array.from({ length: CLONES }, (_, number) => team.member(`dev${number}`));
  }

  addTurn(clone, id) {
    const number = this.turns.length;
    const turn = { id, at: Date.UTC(2025, 0, 20) + number * DAY, prompt: `words-${number}-end` };
    const options = { hooks: false, start: turn.at, idPrefix: `t${number}` };
    // A resumed conversation goes on from its last record; one that began anew would be a rewind.
    const transcript = `${clone.path} ${id}`;
    const last = this.lastRecords.get(transcript);
    const session = new ClaudeSession(clone, id, { ...options, last });
    session.turn(turn.prompt);
    this.lastRecords.set(transcript, session.last);
    this.turns.push(turn);
    clone.run('import');
  }

  record(clone) {
    this.addTurn(clone, `shared-${this.turns.length}-x`);
  }

  /** Any clone may go on with any session, also one that it has not fetched, or that is deleted. */
  resume(clone, pick) {
    const shared = this.turns.filter(({ id }) => !this.private.has(id));
    if (shared.length > 0) this.addTurn(clone, shared[pick % shared.length].id);
  }

  keepPrivate(clone) {
    const id = `private-${this.turns.length}-x`;
    this.addTurn(clone, id);
    clone.run('private', id);
    this.private.add(id);
  }

  clean(clone, pick) {
    const cutoff = Date.UTC(2025, 0, 20) + (pick % (this.turns.length + 1)) * DAY;
    const days = Math.floor((Date.now() - cutoff) / DAY);
    for (const { id, end } of clone.json('clean', `--days=${days}`, '--everyone').deleted) {
      this.cleanedThrough.set(id, Math.max(Date.parse(end), this.cleanedThrough.get(id) ?? 0));
    }
  }

  purge(clone, pick) {
    const known = idsIn(clone);
    const id = known[pick % known.length];
    if (!id) return;
    // A purge first fetches, and so may learn that the session is gone already.
    const { stdout } = clone.try('purge', id, '--yes', '--json');
    expect(JSON.parse(stdout).purged).toBe(true);
    this.purged.add(id);
  }

  isAlive({ id, at }) {
    return !this.purged.has(id) && at > (this.cleanedThrough.get(id) ?? 0);
  }
}

function act(history, { action, remembers, who, pick, refused }) {
  const { team } = history;
  const clone = history.clones[who];
  const mayFail = (...args) => expect(clone.try(...args).stderr).toBe('');
  team.remoteHook('update', refused ? `case "$1" in *${refused}*) exit 1;; esac` : 'true');
  const actions = {
    record: () => history.record(clone),
    resume: () => history.resume(clone, pick),
    private: () => history.keepPrivate(clone),
    sync: () => mayFail('sync'),
    // It also takes expired learnings out of the tree.
    fold: () => mayFail('sweep', `--keep=${pick % 2}`),
    clean: () => history.clean(clone, pick),
    purge: () => history.purge(clone, pick),
    wipe: () => team.wipe(),
  };
  if (remembers) history.memory[remembers](clone, pick);
  actions[action]();
}

function promptsIn(repo) {
  const { sessions } = repo.json('export');
  return sessions.flatMap(({ summary }) => summary.prompts).sort();
}

test.each(SEEDS)('clones that work in random order agree in the end (seed %i)', async (seed) => {
  const team = new Team();
  const history = new History(team);
  for (const each of fc.sample(fc.noBias(step), { seed, numRuns: STEPS })) {
    act(history, each);
    await team.world.settle();
    // Vitest gives up on a worker that has not answered for a minute.
    await sleep(0);
    expect(team.remote.everyObject()).not.toMatch(/private-\d+-x/);
  }
  team.remoteHook('update');
  for (let pass = 0; pass < 3; pass++) for (const clone of history.clones) clone.run('sync');

  const promptsOf = (turns) => turns.map(({ prompt }) => prompt).sort();
  const isPrivate = ({ id }) => history.private.has(id);
  const secret = promptsOf(history.turns.filter(isPrivate));
  const alive = promptsOf(history.turns.filter((turn) => history.isAlive(turn)));
  const shared = alive.filter((prompt) => !secret.includes(prompt));
  const newcomer = team.reader('newcomer');
  newcomer.run('sync');
  const everywhere = [];
  for (const clone of [...history.clones, newcomer]) {
    clone.run('import');
    const prompts = promptsIn(clone);
    expect(prompts.filter((prompt) => !secret.includes(prompt))).toEqual(shared);
    expect(clone.json('list').filter((record) => !isPrivate(record))).toEqual(
      newcomer.json('list'),
    );
    everywhere.push(...prompts);
  }
  expect([...new Set(everywhere)].sort()).toEqual(alive);

  const purged = history.turns.filter(({ id }) => history.purged.has(id));
  const traces = purged.flatMap(({ id, prompt }) => [id, prompt]);
  for (const repo of [team.remote, newcomer, ...history.clones]) {
    const text = reachableText(repo);
    const banned = repo === team.remote ? [...traces, ...secret] : traces;
    expect(banned.filter((trace) => text.includes(trace))).toEqual([]);
    repo.expectSound();
  }
  history.memory.expectAgreement(team.remote, [...history.clones, newcomer]);
  const settled = team.remote.refs();
  for (const clone of history.clones) clone.run('sync', '--all');
  expect(team.remote.refs()).toEqual(settled);
});

test('16 clones that sync at once all land', async () => {
  const team = new Team();
  const ids = Array.from({ length: 16 }, (_, number) => `s${number + 10}`);
  const clones = ids.map((id) => {
    const clone = team.member(id);
    imported(clone, id);
    return clone;
  });
  const results = await Promise.all(clones.map((clone) => clone.start('backstory', ['sync'])));
  expect(results.filter(({ status }) => status !== 0)).toEqual([]);

  const indexed = team.remote.git('ls-tree', '-r', '--name-only', 'refs/backstory/meta/index:ids');
  expect(indexed.match(/s\d\d$/gm).sort()).toEqual(ids);
  team.remote.expectSound();
});
