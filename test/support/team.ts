import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ClaudeSession } from './claude-session.js';
import { World } from './world.js';

/** A remote with one commit, and clones of it that each have a HOME of their own. */
export class Team {
  constructor(public world = new World()) {
    this.remote = world.bare();
    this.url = `file://${this.remote.path}`;
    world.repo('seed').git('push', '-q', this.url, 'main');
  }

  /** A clone that has not consented to anything. */
  reader(name, ...cloneFlags) {
    const home = this.world.folder(`home-${name}`);
    return this.world.clone(this.url, name, ...cloneFlags).withEnv({ HOME: home });
  }

  /** A clone that shares all of its sessions. */
  member(name, ...shareFlags) {
    const clone = this.reader(name);
    clone.run('share', 'origin', '--existing', '--yes', ...shareFlags);
    return clone;
  }

  /** Gives the remote a hook, or with no script takes it away. */
  remoteHook(name, script) {
    if (script === undefined) rmSync(join(this.remote.path, 'hooks', name));
    else writeScript(this.remote, `hooks/${name}`, script);
  }

  /** The ids of the sessions that have a ref of their own on the remote. */
  live(prefix = 'refs/backstory') {
    return Object.keys(this.remote.refs(`${prefix}/sessions`)).map((ref) => ref.split('/').at(-1));
  }

  /** Takes every ref of ours off the remote. */
  wipe() {
    for (const ref of Object.keys(this.remote.refs())) this.remote.git('update-ref', '-d', ref);
  }
}

/** Returns its whole path. */
export function writeScript(repo, name, script) {
  repo.write({ [name]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(repo.path, name), 0o755);
  return join(repo.path, name);
}

/** Imports a session that starts as `imported` does, and then goes its own way. */
export function forked(repo, parent, id) {
  new ClaudeSession(repo, id, { hooks: false, start: '2026-01-05T10:00Z', idPrefix: parent })
    .turn(`Work on ${parent}`)
    .turn(`Go on in ${id}`);
  repo.run('import');
}

/** Runs backstory on a terminal, and types an answer after each question. */
export async function atTerminal(repo, command, ...answers) {
  const child = spawn('script', ['-qec', `backstory ${command}`, '/dev/null'], repo.spawnOptions());
  let screen = '';
  let answered = 0;
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
    if (screen.split('[y/N]').length - 1 > answered) child.stdin.write(answers[answered++]);
  });
  const [status] = await once(child, 'close');
  return { status, screen };
}

/** Imports a session of one turn, and returns it so that it can go on. */
export function imported(repo, id, prompt = `Work on ${id}`, start = '2026-01-05T10:00Z') {
  const session = new ClaudeSession(repo, id, { hooks: false, start }).turn(prompt);
  repo.run('import');
  return session;
}

export const idsIn = (repo) =>
  repo
    .json('list')
    .map(({ id }) => id)
    .sort();

/** The content of every object that some ref leads to. */
export function reachableText(repo) {
  const oids = repo.git('rev-list', '--objects', '--no-object-names', '--all');
  return repo.exec('git', ['cat-file', '--batch'], oids).stdout;
}

/** The files in the git directory that hold a string, apart from git's compressed objects. */
export function filesHolding(repo, text) {
  return repo.exec('grep', ['-rlF', '--', text, '.git']).stdout.split('\n').filter(Boolean);
}

/** The same directory, as an agent's shell has it. Not every agent names its session. */
export const inAgent = (repo, session) =>
  repo.withEnv({ CLAUDECODE: '1', ...(session && { CLAUDE_CODE_SESSION_ID: session }) });

/** A turn that is still going on, so that no hook has started a flush. */
export function openTurn(repo, id, prompt, options) {
  return new ClaudeSession(repo, id, { transcript: false, ...options }).prompt(prompt);
}
