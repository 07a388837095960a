import { join } from 'node:path';
import { backstoryHome } from '../../config/environment.js';
import { writePrivateFile } from '../../git/private-files.js';
import type { Repository } from '../../git/repository.js';

export const SAVED_PAGE = 'report.html';

/** It holds unshared prompts, so it stays out of the work tree. Returns its path. */
export function savePage(repository: Repository | undefined, html: string): string {
  const path = repository?.privatePath(SAVED_PAGE) ?? join(backstoryHome(), SAVED_PAGE);
  writePrivateFile(path, html);
  return path;
}
