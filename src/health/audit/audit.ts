import { mergedSettings } from '../../agents/claude-code/audit/merge.js';
import type { Checkout } from '../../agents/hook-setup.js';
import type { MergedSettings } from '../../agents/settings-audit.js';
import { withoutCredentials } from '../../git/transport.js';
import { secretsInEnvironment } from '../../redact/known-secrets.js';
import { createRedactor } from '../../redact/redactor.js';
import { findingsIn, type AuditFinding } from './findings.js';

export interface Audit extends MergedSettings {
  findings: AuditFinding[];
}

/** A shorter value, such as `1` or `true`, is also an ordinary word. */
const SHORTEST_HIDDEN = 8;
/** In a command or in a query. A value that only names a variable tells nothing. */
const GIVEN_VALUE =
  /(?<=(?:^|[\s("'])[A-Z_][A-Z\d_]*=)(?:"[^"]*"|'[^']*'|[^\s"')]+)|(?<=:\/\/[^\s?]{1,500}\?)[^\s"')]+/g;

/** Claude Code's settings for a checkout. It is safe to paste: it holds no variable's value. */
export async function audit(checkout: Checkout, managedFolder?: string): Promise<Audit> {
  const { settings, hiddenValues } = mergedSettings(checkout, managedFolder);
  const secrets = [
    ...hiddenValues.filter((value) => value.length >= SHORTEST_HIDDEN && !value.startsWith('$')),
    ...secretsInEnvironment(process.env),
  ];
  const redact = await createRedactor({ secrets });
  const hidden = (text: string) => redact(withoutCredentials(text).replace(GIVEN_VALUE, '…'));
  return {
    ...settings,
    permissions: settings.permissions.map((each) => ({ ...each, rule: hidden(each.rule) })),
    hooks: settings.hooks.map((each) => ({ ...each, runs: hidden(each.runs) })),
    mcpServers: settings.mcpServers.map((each) => ({ ...each, runs: hidden(each.runs) })),
    findings: (await findingsIn({ settings, checkout })).map((each) => ({
      ...each,
      message: hidden(each.message),
    })),
  };
}
