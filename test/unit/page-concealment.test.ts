import { expect, test } from 'vitest';
import { Concealment } from '../../src/insight/report/concealment.js';

const DENIAL =
  'Stopped by a team rule in Backstory: [L0123abcd, rule, by Bo] Ask me first\n  error: or else';
const origin = { id: 'e1', at: '2026-01-05T09:00:00.000Z', tool: 'Bash' };
const failed = { ...origin, kind: 'command', command: 'npm publish', kinds: [], failed: true };

test('a denial that was stored as a failure is shown as a refusal, without its rule', () => {
  const stored = [
    { ...failed, output: DENIAL, error: 'error: or else' },
    { ...origin, kind: 'tool', path: 'a.js', error: `Error: ${DENIAL.split('\n')[0]}` },
  ];
  const refusal = { ...origin, kind: 'refusal', by: 'policy' };
  expect(new Concealment([]).events(stored)).toEqual([
    { ...refusal, detail: 'npm publish' },
    { ...refusal, path: 'a.js' },
  ]);
  expect(Concealment.NONE.events(stored)).toEqual(stored);
});

test('a command that only prints a denial stays a command, and loses the note', () => {
  const [event] = new Concealment([]).events([{ ...failed, output: `FAIL\n${DENIAL}\nDone` }]);
  expect(event).toMatchObject({
    kind: 'command',
    output: 'FAIL\nStopped by a team rule in Backstory: [L0123abcd]\nDone',
  });
});
