import type { Config } from '../config/config.js';
import { secretsInEnvironment } from '../model/redact/known-secrets.js';
import { createRedactor, type Redact } from '../model/redact/redactor.js';
import { findRuleFiles, secretsInFiles } from './rules/rule-files.js';

/**
 * No pattern can find a password that is printed bare. Those that this process's environment and
 * the checkout's `.env` files hold are looked for by value.
 */
export async function knownSecrets(workTree: string | undefined): Promise<string[]> {
  const fromFiles = workTree ? secretsInFiles(workTree, await findRuleFiles(workTree)) : [];
  return [...secretsInEnvironment(process.env), ...fromFiles];
}

export async function redactorFor(
  workTree: string | undefined,
  config: Config,
  known: readonly string[] = [],
): Promise<Redact> {
  const secrets = [...(await knownSecrets(workTree)), ...known];
  return createRedactor({ ...config.redact, secrets });
}
