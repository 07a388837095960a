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
    const path = join(this.remote.path, 'hooks', name);
    if (script === undefined) return rmSync(path);
    this.remote.write({ [`hooks/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(path, 0o755);
  }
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
