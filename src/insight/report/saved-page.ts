import { join } from 'node:path';
import { writePrivateFile } from '../../base/private-files.js';
import { backstoryHome } from '../../config/environment.js';
import type { Repository } from '../../git/repository.js';

export const SAVED_PAGE = 'report.html';

/** It holds unshared prompts, so it stays out of the work tree. Returns its path. */
export function savePage(repository: Repository | undefined, html: string): string {
  const path = repository?.privatePath(SAVED_PAGE) ?? join(backstoryHome(), SAVED_PAGE);
  writePrivateFile(path, html);
  return path;
}
