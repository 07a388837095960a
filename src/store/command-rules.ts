import { existsSync } from 'node:fs';
import { BackstoryError } from '../base/errors.js';
import { changeMark } from '../base/private-files.js';
import { settingsFiles } from '../config/environment.js';
import type { Repository } from '../git/repository.js';
import type { CommandRules } from '../shell/kinds/rules.js';
import { CacheFile } from './cache-file.js';

/**
 * The `commands` settings, which every read judges by. They are cached, since loading the YAML parser
 * would slow `list`. Undefined where they cannot be known, and then the stored judgements stand.
 */
export async function commandRules(repository: Repository): Promise<CommandRules | undefined> {
  const { workTree } = repository;
  if (workTree === undefined) return undefined;
  const paths = settingsFiles(workTree).map(({ path }) => path);
  if (!paths.some((path) => existsSync(path))) return {};

  const source = paths.map(changeMark).join(' ');
  const cache = new CacheFile<CommandRules>(repository, 'command-rules', { source });
  const cached = cache.read();
  if (cached) return cached;
  try {
    const { loadConfig } = await import('../config/config.js');
    const { commands } = await loadConfig(workTree, new Map());
    cache.write(commands);
    return commands;
  } catch (error) {
    if (error instanceof BackstoryError) return undefined;
    throw error;
  }
}
