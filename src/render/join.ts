import { counted } from '../base/text.js';
import type { CheckResult } from '../health/runner.js';
import type { InitResult } from '../install/init-result.js';
import { checkLines } from './checks.js';
import { agentStepLines } from './init.js';
import type { Colours } from './output.js';

interface Joined {
  ok: boolean;
  setup: InitResult;
  /** Those of `doctor`, of which only the ones that need attention are shown. */
  checks: readonly CheckResult[];
}

export function verdictLines({ ok, setup, checks }: Joined, colours: Colours): string[] {
  const open = checks.filter(({ status }) => status !== 'ok');
  const others = open.filter(({ fix }) => !setup.agents.some(({ trustStep }) => trustStep === fix));
  const approvals = agentStepLines(setup).slice(others.length > 0 ? 0 : 1);
  const steps = [...checkLines(others, colours), ...approvals];
  const passed = `${counted(checks.length - open.length, 'check')} passed`;
  if (!ok)
    return [
      ...steps,
      '',
      `${passed}, but not all went well. Take the steps above, and run this again.`,
    ];
  if (steps.length === 0) return [`All ${passed}. Start your agent, and work as usual.`];
  return [...steps, '', `${passed}. Take the steps above, and then work as usual.`];
}
