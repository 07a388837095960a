import { checksum } from '../base/checksum.js';
import { distinct } from '../base/groups.js';
import type { CommandRules } from '../shell/kinds/rules.js';

declare const ANALYSIS_ID: string | undefined;

const ANALYSIS = typeof ANALYSIS_ID === 'string' ? ANALYSIS_ID : 'unbundled';

/** Names all that a judgement depends on besides the events: this code, and the user's rules. */
export function analysisStamp(rules: CommandRules): string {
  const lines = Object.entries(rules).flatMap(([kind, prefixes]) =>
    prefixes.map((prefix) => `${kind} ${prefix}`),
  );
  const named = distinct(lines).sort();
  return named.length === 0 ? ANALYSIS : `${ANALYSIS}-${checksum(named.join('\n'))}`;
}
