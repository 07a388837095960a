import { redactorFor } from '../capture/redaction.js';
import { loadConfig, type Config } from '../config/config.js';
import type { Repository } from '../git/repository.js';

/** Fails for whatever would keep a flush from using the configuration. */
export async function checkedConfig(repository: Repository): Promise<Config> {
  const config = await loadConfig(repository.workTree, await repository.config());
  // This is where a pattern that does not compile shows.
  await redactorFor(repository.workTree, config);
  return config;
}
