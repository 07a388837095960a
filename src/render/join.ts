import { counted } from '../base/text.js';
import type { CheckResult } from '../health/runner.js';
import { checkLines } from './checks.js';
import type { Colours } from './output.js';

/** `checks` are those of `doctor`, of which only the ones that need attention are shown. */
export function verdictLines(
  { ok, checks }: { ok: boolean; checks: readonly CheckResult[] },
  colours: Colours,
): string[] {
  const open = checks.filter(({ status }) => status !== 'ok');
  const passed = `${counted(checks.length - open.length, 'check')} passed`;
  if (!ok)
    return [
      ...checkLines(open, colours),
      `${passed}, but you have not joined yet. Mend the above, and run this again.`,
    ];
  if (open.length === 0) return [`All ${passed}. Start your agent, and work as usual.`];
  return [
    ...checkLines(open, colours),
    `${passed}. Once you have seen to the above, start your agent.`,
  ];
}
