import { join } from 'node:path';
import { backstoryHome } from '../config/environment.js';
import { writePrivateFile } from '../git/private-files.js';
import type { Digest } from '../insight/digest.js';
import type { Backstory } from './backstory.js';
import { cost, type Cost } from './cost.js';
import { drift, type Drift } from './drift.js';
import type { SessionFilter } from './filters.js';
import { DEFAULT_PERIOD, digest } from './insight.js';

export interface Weekly {
  digest: Digest;
  cost: Cost;
  drift: Drift;
}

export async function weekly(
  projects: readonly Backstory[],
  filter: SessionFilter = {},
): Promise<Weekly> {
  const { since = DEFAULT_PERIOD, ...timeless } = filter;
  return {
    digest: await digest(projects, { ...timeless, since, compare: true }),
    cost: await cost(projects, { ...timeless, since }),
    // A week is too short to judge a learning by.
    drift: await drift(projects, timeless),
  };
}

/** With no project it is saved in the user's home. Returns its path. */
export function saveWeekly(project: Backstory | undefined, day: string, markdown: string): string {
  const folder = project?.repository.privatePath('weekly') ?? join(backstoryHome(), 'weekly');
  const path = join(folder, `${day}.md`);
  writePrivateFile(path, markdown);
  return path;
}
