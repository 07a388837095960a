import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect } from 'vitest';
import { ClaudeSession } from './claude-session.js';
import { skipUnlessRequired } from './skip.js';
import { imported, Team } from './team.js';
import { Repo, World } from './world.js';

/** `npm run soak` tries every step, where `npm run test:full` tries a few. */
export const IS_SOAK = process.env.BACKSTORY_TEST_SOAK !== undefined;
export const SEED = Number(process.env.BACKSTORY_TEST_SEED ?? 1);
export const TIME_LIMIT = IS_SOAK ? 2 * 60 * 60_000 : 600_000;

export function someOf(all, count) {
  if (IS_SOAK || all.length <= count) return all;
  const choice = fc.subarray(all, { minLength: count, maxLength: count });
  return fc.sample(fc.noBias(choice), { seed: SEED, numRuns: 1 })[0];
}

/** The repository, for a program that `inject-fault.cjs` is loaded into. */
export function withFault(repo, fault) {
  const preload = JSON.stringify(join(import.meta.dirname, 'inject-fault.cjs'));
  return repo.withEnv({ NODE_OPTIONS: `--require ${preload}`, FAULT: JSON.stringify(fault) });
}

/** The repository, for hooks that leave their events in the spool and start no flush. */
export const withNoFlush = (repo) => withFault(repo, { fault: 'no-background' });

/** Each has work to do, and leaves these prompts for Ann to read, and for Bob if it is shared. */
export const OPERATIONS = {
  flush: {
    command: ['flush'],
    prompts: ['Earlier', 'From hooks', 'Resumed'],
    arrange({ ann }) {
      const session = imported(ann, 'resumed', 'Earlier');
      Object.assign(session, { hooks: true, repo: withNoFlush(ann) }).turn('Resumed');
      new ClaudeSession(withNoFlush(ann), 'hooked', { transcript: false }).turn('From hooks');
    },
  },
  sync: {
    command: ['sync'],
    isShared: true,
    prompts: ['From Ann', 'From Bob', 'Work on anns', 'Work on bobs'],
    arrange({ ann, bob }) {
      new ClaudeSession(bob, 'both', { hooks: false, idPrefix: 'b' }).turn('From Bob');
      imported(bob, 'bobs');
      bob.run('sync');
      new ClaudeSession(ann, 'both', { hooks: false }).turn('From Ann');
      imported(ann, 'anns');
    },
  },
  fold: {
    command: ['sweep', '--keep=0'],
    isShared: true,
    prompts: ['Work on february', 'Work on january'],
    arrange({ ann }) {
      imported(ann, 'january', undefined, '2025-01-05');
      imported(ann, 'february', undefined, '2025-02-05');
      ann.run('sync');
      ann.git('pack-refs', '--all');
    },
    expectDone: ({ team, ann }) =>
      expect([team.live(), ann.refs('refs/backstory/sessions')]).toEqual([[], {}]),
  },
  purge: {
    command: ['purge', '--matching', 'walnut', '--yes'],
    isShared: true,
    prompts: ['Work on kept'],
    arrange({ ann }) {
      imported(ann, 'kept', undefined, '2025-01-05');
      imported(ann, 'folded', 'Use walnut', '2025-01-06');
      ann.run('sweep', '--keep=0');
      imported(ann, 'live', 'Use walnut again');
      ann.run('sync');
    },
    expectDone({ team, ann }) {
      for (const repo of [ann, team.remote]) {
        repo.git('gc', '-q', '--prune=now');
        expect(repo.everyObject()).not.toContain('walnut');
      }
      expect(ann.exec('grep', ['-rl', 'walnut', '.git']).stdout).toBe('');
    },
  },
};

/** An operation that is about to run in Ann's clone, and can be tried again and again from there. */
export class Trial {
  constructor(name, world = new World()) {
    this.operation = OPERATIONS[name];
    this.world = world;
    this.team = new Team(world);
    this.ann = this.team.member('ann');
    this.bob = this.team.member('bob');
    this.operation.arrange(this);
    this.shell = new Repo(world, world.root);
    this.copyRepositories('.', world.folder('saved'));

    const trace = join(world.root, 'trace.json');
    withFault(this.ann, { trace }).run(...this.operation.command);
    this.steps = JSON.parse(readFileSync(trace, 'utf8'));
    this.expected = eventsIn(this.ann);
    const prompts = Object.values(this.expected).flatMap((events) =>
      events.filter(({ kind }) => kind === 'prompt').map(({ text }) => text),
    );
    expect(prompts.sort()).toEqual(this.operation.prompts);
  }

  /** Puts everything back, lets `disturb` run the command, and checks that the next run recovers. */
  async attempt(label, disturb) {
    // Vitest gives up on a worker that blocks for a minute.
    await sleep(10);
    this.copyRepositories('saved', '.');
    try {
      await disturb(this.operation.command);
      await this.world.settle();
      this.expectRecovery();
    } catch (error) {
      error.message = `${label}: ${error.message}`;
      throw error;
    }
  }

  expectRecovery() {
    const { ann, bob, team, operation } = this;
    const { status, stderr } = ann.try(...operation.command);
    const advice = 'warning: An earlier purge has not reached origin yet. Run: backstory sync\n';
    expect({ status, stderr: stderr.replace(advice, '') }).toEqual({ status: 0, stderr: '' });
    if (stderr === advice) ann.run('sync');
    expect(eventsIn(ann)).toEqual(this.expected);
    if (operation.isShared) {
      bob.run('sync');
      expect(eventsIn(bob)).toEqual(this.expected);
      team.remote.expectSound();
    }
    ann.expectSound();
    expectGitToWork(ann);
    expect(leftovers(ann)).toEqual([]);
    operation.expectDone?.(this);
  }

  copyRepositories(from, to) {
    const script = 'for r in ann bob remote.git; do rm -rf "$1/$r"; cp -a "$0/$r" "$1/$r"; done';
    expect(this.shell.exec('sh', ['-ec', script, from, to]).status).toBe(0);
  }
}

/** By session. Reading must give no warning. */
export function eventsIn(repo) {
  const { status, stdout, stderr } = repo.try('export');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const { sessions } = JSON.parse(stdout);
  return Object.fromEntries(sessions.map(({ summary, events }) => [summary.session.id, events]));
}

/** Between them, these take each lock that our commands share with the user's. */
export function expectGitToWork(repo) {
  const script = `git commit -q --allow-empty -m Mine; git branch mine; git branch -q -D mine
    git config my.setting 1; git pack-refs --all`;
  expect(repo.exec('sh', ['-ec', script])).toEqual({ status: 0, stdout: '', stderr: '' });
}

/** Git's locks, and payloads that are still waiting. */
export function leftovers(repo) {
  const files = repo.exec('find', ['.git', '-type', 'f']).stdout.split('\n');
  return files.filter((path) => /^\.git\/(?!backstory\/).*\.lock$|\/spool\/.*\.json$/.test(path));
}

/** Runs a script in a mount namespace of its own, so that its mounts are seen by nothing else. */
export function withOwnMounts(repo, script, args, input) {
  return repo.exec('unshare', ['-rm', 'sh', '-ec', script, 'sh', ...args], input);
}

export function needMounts(context) {
  const world = new World();
  const probe = 'unshare -rm mount -t tmpfs tmpfs home';
  if (new Repo(world, world.root).exec('sh', ['-c', probe]).status !== 0) {
    skipUnlessRequired(context, 'this machine allows no private mount namespace');
  }
  return world;
}
