/** No pattern can find a password that is printed bare. These are looked for by value. */
import { join, posix } from 'node:path';
import { secretsInDotenv, secretsInEnvironment } from '../../redact/known-secrets.js';
import { isSecretFile } from '../../redact/secret-files.js';
import { secretFingerprints } from './fingerprints.js';
import { findRuleFiles, readRuleFile, type RuleFiles } from './rule-files.js';

/** Those of this process's environment, and of the checkout's `.env` files. */
export async function knownSecrets(workTree: string | undefined): Promise<string[]> {
  const fromFiles = workTree ? secretsInFiles(workTree, await findRuleFiles(workTree)) : [];
  return [...secretsInEnvironment(process.env), ...fromFiles];
}

export function fingerprintsInFiles(workTree: string, found: RuleFiles): string[] {
  return secretFingerprints(secretsInFiles(workTree, found));
}

export function fingerprintsInEnvironment(): string[] {
  return secretFingerprints(secretsInEnvironment(process.env));
}

function secretsInFiles(workTree: string, { files }: RuleFiles): string[] {
  return files
    .filter((path) => isSecretFile(posix.basename(path)))
    .flatMap((path) => secretsInDotenv(readRuleFile(join(workTree, path)) ?? ''));
}
