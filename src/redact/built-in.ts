import { ASSIGNMENT_RULE } from './assignments.js';
import { findBareStrings } from './bare-strings.js';
import { COMMAND_RULES } from './command-secrets.js';
import { HTTP_RULES } from './http-secrets.js';
import { KUBERNETES_RULES } from './kubernetes-secrets.js';
import { literalFinder } from './literals.js';
import { NEARBY_RULES } from './nearby-values.js';
import { ONE_TIME_CODE_RULES } from './one-time-codes.js';
import { PRIVATE_KEY_RULES } from './private-keys.js';
import { PROVIDER_TOKENS } from './provider-tokens.js';
import { patternRule } from './rule.js';
import { createScanner } from './scanner.js';
import { SECRET_SETTER_RULE } from './secret-setters.js';
import { SIBLING_FIELD_RULE } from './sibling-fields.js';
import type { Finder, SecretSpan } from './spans.js';
import { looksLikePassword } from './stand-out.js';
import { TABLE_RULES } from './tables.js';
import { findUnprefixedTokens } from './unprefixed-tokens.js';
import { WINDOWS_RULES } from './windows-secrets.js';
import { findWrapped } from './wrapped-tokens.js';

const scan = createScanner([
  ...PROVIDER_TOKENS.map(patternRule),
  ...PRIVATE_KEY_RULES,
  ...HTTP_RULES,
  ...COMMAND_RULES,
  ...WINDOWS_RULES,
  ...ONE_TIME_CODE_RULES,
  ...TABLE_RULES,
  ASSIGNMENT_RULE,
  SIBLING_FIELD_RULE,
  ...NEARBY_RULES,
  SECRET_SETTER_RULE,
  ...KUBERNETES_RULES,
]);

function findAsWritten(text: string): SecretSpan[] {
  const findings = scan(text);
  findUnprefixedTokens(text, findings);
  return findings;
}

/** What is given away in one place may stand bare in another. */
function findRepeats(text: string, findings: readonly SecretSpan[]): SecretSpan[] {
  if (findings.length === 0) return [];
  const values = new Set(findings.map(({ start, end }) => text.slice(start, end)));
  const distinctive = new Set([...values].filter(looksLikePassword));
  return distinctive.size > 0 ? literalFinder('secret', distinctive)(text) : [];
}

/** Values that are already known to be secret are also found where they are wrapped or encoded. */
export function findBuiltIn(text: string, findKnown: readonly Finder[] = []): SecretSpan[] {
  function find(part: string): SecretSpan[] {
    const findings = findAsWritten(part);
    return findKnown.reduce((all, known) => all.concat(known(part)), findings);
  }

  const findings = find(text);
  const repeats = findRepeats(text, findings);
  return [...findings, ...repeats, ...findWrapped(text, find), ...findBareStrings(text, find)];
}
