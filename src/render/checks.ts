import type { CheckResult } from '../health/runner.js';
import { columns } from './layout.js';
import type { Colours } from './output.js';

export function checkLines(checks: readonly CheckResult[], colours: Colours): string[] {
  const paint = { ok: colours.green, warn: colours.yellow, fail: colours.red };
  const rows = checks.flatMap(({ name, status, message, fix }) => [
    [paint[status](status), name, message],
    ...(fix ? [['', '', fix]] : []),
  ]);
  return columns(rows);
}
