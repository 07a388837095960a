import { readFileSync, rmSync } from 'node:fs';
import { BackstoryError } from '../base/errors.js';
import { writePrivateFile } from '../base/private-files.js';
import type { Repository } from '../git/repository.js';
import { git, runInGitShell } from '../git/run.js';

/** Opens the editor that git would, and returns the text as it was saved. */
export async function editInEditor(repository: Repository, text: string): Promise<string> {
  const editor = (await git(repository.directory, ['var', 'GIT_EDITOR'])).trim();
  const path = repository.privatePath('LEARNING.md');
  writePrivateFile(path, `${text}\n`);
  try {
    if (!runInGitShell(repository.directory, editor, [path]))
      throw new BackstoryError(`The editor (${editor}) failed.`, 'Nothing was changed.');
    return readFileSync(path, 'utf8');
  } finally {
    rmSync(path, { force: true });
  }
}
