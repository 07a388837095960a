import { ASSIGNMENT_RULE } from './assignments.js';
import { COMMAND_RULES } from './command-secrets.js';
import type { Finding } from './findings.js';
import { HTTP_RULES } from './http-secrets.js';
import { PRIVATE_KEY_RULES } from './private-keys.js';
import { PROVIDER_TOKENS } from './provider-tokens.js';
import { patternRule } from './rule.js';
import { createScanner } from './scanner.js';
import { findUnprefixedTokens } from './unprefixed-tokens.js';

const scan = createScanner([
  ...PROVIDER_TOKENS.map(patternRule),
  ...PRIVATE_KEY_RULES,
  ...HTTP_RULES,
  ...COMMAND_RULES,
  ASSIGNMENT_RULE,
]);

export function findBuiltIn(text: string): Finding[] {
  const findings = scan(text);
  findUnprefixedTokens(text, findings);
  return findings;
}
