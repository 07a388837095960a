import { symlinkSync } from 'node:fs';
import { join } from 'node:path';

const BASICS = ['bash', 'cat', 'git', 'node', 'sh'];

/** `repo` with a PATH of the basics and `programs` alone, whatever else this machine has. */
export function withOnly(repo, ...programs) {
  const folder = repo.world.folder(`path-${crypto.randomUUID()}`);
  for (const name of [...BASICS, ...programs]) {
    const path = repo.exec('sh', ['-c', `command -v ${name}`]).stdout.trim();
    if (path) symlinkSync(path, join(folder, name));
  }
  return repo.withEnv({ PATH: folder });
}

/** `repo` as a teammate sees it who never installed Backstory, and has a home of their own. */
export function withoutBackstory(repo, ...programs) {
  const HOME = repo.world.folder(`home-${crypto.randomUUID()}`);
  return withOnly(repo, ...programs).withEnv({ HOME });
}
