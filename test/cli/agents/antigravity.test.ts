import { expect, test } from 'vitest';
import { asked, leave, planned, result } from '../../support/agents/antigravity.js';
import { eventsByKind } from '../../support/samples.js';
import { World } from '../../support/world.js';

const running = (CommandLine) => ['run_command', { CommandLine }];

test('results are paired by their numbers, past a notice and a step that was never written', () => {
  const repo = new World().repo();
  const { id } = leave(repo, [
    asked('Check it'),
    planned(running('ls'), running('make'), running('npm test')),
    undefined,
    { source: 'SYSTEM', type: 'SYSTEM_MESSAGE', content: 'Be brief' },
    result('\n\t\t\t\tThe command failed with exit code: 2\n\t\t\t\tOutput:\n\t\t\t\tNo rule'),
    result('Tool is running as a background task with task id: c/task-5', { status: 'RUNNING' }),
    planned(),
    {
      source: 'SYSTEM',
      type: 'SYSTEM_MESSAGE',
      content: 'Task id "c/task-5" finished with result:\n\nThe command completed successfully.',
    },
  ]);
  expect(repo.json('import').gaps).toMatchObject([{ unknownRecords: 0, callsWithoutResult: 1 }]);
  expect(eventsByKind(repo, id)('command')).toMatchObject([
    { command: 'make', exit: 2, output: 'No rule' },
    { command: 'npm test', exit: null },
    { command: 'npm test', exit: 0 },
  ]);
});

test('the short transcript is read where there is no whole one, and adds nothing to that', () => {
  const repo = new World().repo();
  const TargetFile = `${repo.path}/a.json`;
  const steps = (args) => [asked('Write it'), planned(['write_to_file', args]), result('Created')];
  const short = { TargetFile: JSON.stringify(TargetFile), CodeContent: JSON.stringify('[1]\n') };
  const { id } = leave(repo, steps(short), 'transcript.jsonl');
  repo.run('import');
  expect(eventsByKind(repo, id)('edit')).toMatchObject([{ path: 'a.json', added: 1 }]);
  leave(repo, steps({ TargetFile, CodeContent: '[1]\n' }));
  expect(repo.json('import')).toMatchObject({ updated: 0, unchanged: 1 });
});
