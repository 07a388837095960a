import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../config/config.js';
import { listIfPresent } from '../git/private-files.js';
import { secretsInDotenv, secretsInEnvironment } from '../model/redact/known-secrets.js';
import { createRedactor, type Redact } from '../model/redact/redactor.js';
import { isSecretFile } from '../model/redact/secret-files.js';

const DOTENV_NAME = /^\.env|\.env$/;
const MAX_DOTENV_BYTES = 1024 * 1024;

/**
 * No pattern can find a password that is printed bare. Those that the agent's environment and the
 * checkout's `.env` files hold are looked for by value.
 */
export function redactorFor(
  workTree: string | undefined,
  config: Config,
  known: readonly string[] = [],
): Promise<Redact> {
  const fromFiles = workTree ? dotenvTexts(workTree).flatMap(secretsInDotenv) : [];
  const secrets = [...secretsInEnvironment(process.env), ...fromFiles, ...known];
  return createRedactor({ ...config.redact, secrets });
}

function dotenvTexts(workTree: string): string[] {
  return listIfPresent(workTree)
    .filter((name) => DOTENV_NAME.test(name) && isSecretFile(name))
    .flatMap((name) => {
      const path = join(workTree, name);
      try {
        // Secret managers mount `.env` as a pipe, and reading one would block.
        const stats = statSync(path);
        return stats.isFile() && stats.size <= MAX_DOTENV_BYTES ? readFileSync(path, 'utf8') : [];
      } catch {
        // What we may not read, the agent could not print either.
        return [];
      }
    });
}
