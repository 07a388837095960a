import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { BackstoryError, messageOf, UsageError } from '../base/errors.js';
import { listed } from '../base/text.js';
import { knownRepositories } from '../config/known-repositories.js';
import type { OpenOptions } from '../reading/clone.js';
import { folded } from '../reading/filters.js';
import { openBackstory, type Backstory } from './backstory.js';

const PROJECTS_NAMED = 10;

/** Opens every repository that this user has set up. Close each when done. */
export async function openAllProjects(options: OpenOptions = {}): Promise<Backstory[]> {
  const projects: Backstory[] = [];
  for (const path of knownRepositories()) {
    try {
      projects.push(await openBackstory(path, options));
    } catch (error) {
      options.onWarning?.(`${path} is left out: ${messageOf(error)}`);
    }
  }
  return projects;
}

/**
 * Every known project, with the one that `name` stands for, or else the one that holds `directory`.
 * Close each when done.
 */
export async function openProjectChoice(
  directory: string,
  name: string | undefined,
  options: OpenOptions,
): Promise<{ projects: Backstory[]; chosen?: Backstory }> {
  const known = await openAllProjects(options);
  const named = known.filter(({ project }) => folded(project) === folded(name ?? '\0'));
  if (named.length === 1) return { projects: known, chosen: named[0] };
  if (named.length > 1) return { projects: named };

  const path = resolve(directory, name ?? '.');
  if (name !== undefined && !existsSync(path)) {
    const names = known.map(({ project }) => project);
    throw new UsageError(
      `No project is named "${name}".`,
      names.length > 0 ? `Known here: ${listed(names, PROJECTS_NAMED)}.` : 'Give its folder.',
    );
  }
  try {
    const chosen = await openBackstory(path, options);
    const { commonDir } = chosen.repository;
    const others = known.filter(({ repository }) => repository.commonDir !== commonDir);
    return { projects: [chosen, ...others], chosen };
  } catch (error) {
    const canChoose = error instanceof BackstoryError && name === undefined && existsSync(path);
    if (canChoose && known.length > 0) return { projects: known };
    throw error;
  }
}
