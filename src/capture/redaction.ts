import type { Config } from '../config/config.js';
import { createRedactor, type Redact } from '../redact/redactor.js';
import { knownSecrets } from './rules/secret-values.js';

export async function redactorFor(
  workTree: string | undefined,
  config: Config,
  known: readonly string[] = [],
): Promise<Redact> {
  const secrets = [...(await knownSecrets(workTree)), ...known];
  return createRedactor({ ...config.redact, secrets });
}
