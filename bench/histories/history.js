// A team's main branch, as rewrites leave it, with the true source of every line.
import { Random } from '../generate/random.js';
import { applied, someCode, statementsOf } from './code.js';
import { MINUTE, somePath, Task } from './task.js';

export const PEOPLE = ['Ann', 'Ben', 'Cai', 'Dee'];
const FIRST_FILES = 10;
const DAY = 24 * 60 * MINUTE;
const WORK = { agent: 60, person: 22, abandoned: 8, format: 5, move: 5 };
const REWRITES = ['none', 'squash', 'rebase', 'amend', 'cherry-pick', 'fixup', 'rename', 'format'];

/** Commits are oldest first, each with its `tree`. Sessions are listed with their `person`. */
export function generateHistory(seed, taskCount) {
  const random = new Random(`history ${seed}`);
  let time = Date.UTC(2025, 2);
  const main = new Main(firstCommit(random, time));
  const sessions = [];
  for (let left = taskCount; left > 0; left--) {
    time += (5 + random.below(240)) * MINUTE;
    main.landUntil(time);
    const task = new Task(random, { tree: main.tree, person: random.pick(PEOPLE), time });
    const work = random.weighted(WORK);
    perform(task, work);
    sessions.push(...task.sessions.map((session) => ({ session, person: task.person })));
    if (work === 'abandoned') continue;
    const isChore = work === 'format' || work === 'move';
    main.waiting.push(rewritten(task, isChore ? 'none' : random.pick(REWRITES)));
  }
  main.landUntil(Infinity);
  return { commits: main.commits, sessions };
}

function firstCommit(random, time) {
  const changes = Array.from({ length: FIRST_FILES }, (_, id) => {
    const lines = [20, 15, 25].flatMap((size) => someCode(random, size));
    return { id, path: somePath(random), added: statementsOf(lines, null) };
  });
  const times = { authoredAt: time, committedAt: time };
  return { subject: 'Start', person: PEOPLE[0], rewrite: 'none', changes, ...times };
}

function perform(task, work) {
  const { random } = task;
  if (work === 'format' || work === 'move') {
    const chore = () => (work === 'format' ? { isFormatted: true } : { path: somePath(random) });
    for (const id of task.files) task.apply({ id, ...chore() });
    return task.commit();
  }
  for (let commits = 1 + random.below(3); commits > 0; commits--) {
    if (random.chance(0.12)) {
      const { tree } = task;
      task.runSession();
      task.discard(tree);
    }
    if (work === 'person') {
      task.apply(task.retried(null) ?? task.someChange(null));
      if (random.chance(0.5)) task.typeByHand();
      task.commit();
      continue;
    }
    if (random.chance(0.2)) task.runSession();
    const session = task.runSession();
    if (random.chance(0.25)) task.touchUp();
    if (random.chance(0.15)) task.typeByHand();
    task.commit(random.chance(0.3) ? session : undefined);
  }
}

/** The task's commits as git leaves them after the rewrite, and when they reach main. */
function rewritten(task, rewrite) {
  const { random, person } = task;
  const later = task.time + MINUTE + random.below(rewrite === 'cherry-pick' ? 10 * DAY : DAY);
  const keepsTimes = ['none', 'rename', 'format'].includes(rewrite);
  let { commits } = task;
  const changes = commits.flatMap((commit) => commit.changes);
  const last = commits.at(-1);
  if (rewrite === 'squash') commits = [{ subject: 'Merge a feature', changes, authoredAt: later }];
  if (rewrite === 'fixup') commits = [{ ...commits[0], changes }];
  if (rewrite === 'amend') {
    task.typeByHand();
    Object.assign(last, { subject: 'Reword it', changes: [...last.changes, ...task.uncommitted] });
  }
  if (rewrite === 'rename') last.changes.push({ id: last.changes[0].id, path: somePath(random) });
  if (rewrite === 'format') {
    last.changes.push(...last.changes.map(({ id }) => ({ id, isFormatted: true })));
  }
  return {
    landsAt: keepsTimes ? task.time : later,
    commits: commits.map((commit) => {
      const committedAt = keepsTimes ? commit.authoredAt : later;
      return { ...commit, person, rewrite, committedAt };
    }),
  };
}

class Main {
  tree = new Map();
  commits = [];
  waiting = [];

  constructor(first) {
    this.add(first);
  }

  landUntil(time) {
    this.waiting.sort((a, b) => a.landsAt - b.landsAt);
    while (this.waiting.length > 0 && this.waiting[0].landsAt <= time) {
      for (const commit of this.waiting.shift().commits) this.add(commit);
    }
  }

  add(commit) {
    this.tree = commit.changes.reduce(applied, this.tree);
    this.commits.push({ ...commit, tree: this.tree });
  }
}
