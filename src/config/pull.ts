import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { unlessMissing } from '../base/private-files.js';
import type { Repository } from '../git/repository.js';
import { loadConfig, PROJECT_FILES, type Config } from './config.js';
import { backstoryHome } from './environment.js';
import type { PullTarget } from './schema.js';

export interface PullSettings {
  stagingDir: string;
  checkpointTargets: PullTarget[];
  warnings: string[];
}

export async function pullSettings(repository: Repository): Promise<PullSettings> {
  const config = await loadConfig(repository.workTree, await repository.config());
  return pullSettingsOf(repository, config);
}

/** Whoever can commit a file must not choose where we read or write outside the checkout. */
export function pullSettingsOf(repository: Repository, config: Config): PullSettings {
  const warnings = [...config.warnings];
  const pathFrom = (place: string, given: string): string[] => {
    const path = resolve(repository.directory, given.replace(/^~(?=\/|$)/, homedir()));
    if (!PROJECT_FILES.includes(place) || isInCheckout(repository, path)) return [path];
    warnings.push(
      `${place}: "${given}" is ignored. A path outside the checkout's own files counts only in your own configuration.`,
    );
    return [];
  };

  // Not in the git directory by default, which a sandbox may have mounted.
  const [stagingDir = join(backstoryHome(), 'pulled')] = config.pull.flatMap(
    ({ place, stagingdir }) => (stagingdir ? pathFrom(place, stagingdir) : []),
  );
  const targets = config.pull.flatMap(({ place, checkpointtargets = [] }) =>
    checkpointtargets.flatMap(({ kind, name }) =>
      (kind === 'dir' ? pathFrom(place, name) : [name]).map((name) => ({ kind, name })),
    ),
  );
  const byName = new Map(targets.map((target) => [`${target.kind}:${target.name}`, target]));
  return { stagingDir, checkpointTargets: [...byName.values()], warnings };
}

function isInCheckout({ directory }: Repository, path: string): boolean {
  const fromRoot = relative(directory, withLinksResolved(path));
  const leadsAway = (segment: string) => ['..', '.git'].includes(segment.toLowerCase());
  return !isAbsolute(fromRoot) && !fromRoot.split(sep).some(leadsAway);
}

/** A link to nothing stays as it is: no folder can be made through it. */
function withLinksResolved(path: string): string {
  const real = unlessMissing(() => realpathSync.native(path));
  return real ?? join(withLinksResolved(dirname(path)), basename(path));
}
