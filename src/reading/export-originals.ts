import { createWriteStream, existsSync, mkdirSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { BackstoryError } from '../base/errors.js';
import { listIfPresent, replaceFile } from '../base/private-files.js';
import { sessionSlug } from '../events/session-key.js';
import type { Repository } from '../git/repository.js';
import { listOriginals } from '../store/originals.js';
import type { Session } from './session.js';

export interface OriginalsExport {
  directory: string;
  sessions: number;
  files: string[];
}

/** Writes what `import --raw` kept of these sessions to a new folder, under the agents' names. */
export async function exportOriginals(
  repository: Repository,
  directory: string,
  sessions: readonly Session[],
): Promise<OriginalsExport> {
  const wanted = new Set(sessions.map(({ record }) => sessionSlug(record)));
  const all = await listOriginals(repository);
  const originals = all.filter(({ key }) => wanted.has(sessionSlug(key)));
  if (originals.length === 0) {
    throw new BackstoryError('No original was kept.', 'Keep them with: backstory import --raw');
  }
  if (listIfPresent(directory).length > 0) {
    throw new BackstoryError(`${directory} is not empty.`, 'Choose a new folder.');
  }
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  replaceFile(join(directory, '.gitignore'), '*\n');

  const files: string[] = [];
  for (const original of originals) {
    for (const file of original.files) {
      const path = [file.name, join(sessionSlug(original.key), file.name)]
        .map((name) => resolve(directory, name))
        .find((candidate) => !existsSync(candidate));
      if (!path?.startsWith(directory + sep)) {
        throw new BackstoryError(`The original of ${original.key.id} has an unusable file name.`);
      }
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      await pipeline(original.bytes(file), createWriteStream(path, { flags: 'wx', mode: 0o600 }));
      files.push(relative(directory, path));
    }
  }
  return { directory, sessions: originals.length, files };
}
