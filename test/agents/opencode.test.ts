import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { eventsByKind, textsOf } from '../support/samples.js';
import { writeScript } from '../support/team.js';
import { World } from '../support/world.js';
import { call, ChatModel, fail, say } from './support/chat-model.js';
import { opencode, runAgainst } from './support/opencode.js';

const bash = (command) => call('bash', { command, description: 'Run it' });

function shop() {
  const repo = new World().repo();
  repo.run('init', '--agent', 'opencode');
  repo.commit('Record sessions', { 'a.js': 'one();\n' });
  return repo;
}

/** Puts a script in the program's place, and keeps the program as `real`. Returns their folder. */
function replaceBackstory(repo, script) {
  const bin = repo.at(repo.world.bin);
  renameSync(join(bin.path, 'backstory'), join(bin.path, 'real'));
  writeScript(bin, 'backstory', script);
  return bin;
}

test("a sub-agent is part of its parent's session, and apply_patch is an edit", async () => {
  const repo = shop();
  const patchText = [
    '*** Begin Patch',
    ...['*** Add File: b.js', '+two();'],
    ...['*** Update File: a.js', '@@', '-one();', '+three();'],
    '*** End Patch',
  ].join('\n');
  const task = { description: 'Look', prompt: 'Count the files', subagent_type: 'general' };
  const { id, requests } = await opencode(
    repo,
    'Add the second file',
    [call('task', task), call('apply_patch', { patchText }), say('Added.')],
    {
      subagents: { [task.prompt]: [bash('ls'), say('Two.')] },
      flags: ['--model', 'mock/gpt-5.5'],
    },
  );

  const ofKind = eventsByKind(repo, id);
  expect(repo.json('list')).toMatchObject([{ id }]);
  expect(textsOf(ofKind('prompt'))).toEqual(['Add the second file']);
  expect(ofKind('command')).toMatchObject([{ command: 'ls', subagent: expect.any(String) }]);
  expect(ofKind('edit')).toMatchObject([
    { path: 'b.js', op: 'write', added: 1 },
    { path: 'a.js', op: 'edit', added: 1, removed: 1 },
  ]);
  const outputOf = (wanted) =>
    requests.reduce((sum, { thread, tokens }) => sum + (thread === wanted ? tokens.output : 0), 0);
  expect(repo.json('cost')).toMatchObject({
    main: { output: outputOf('main') },
    subagents: { output: outputOf('subagent') },
  });
});

test('a turn that ends in an API error is recorded, with few calls of the program', async () => {
  const repo = shop();
  const bin = replaceBackstory(
    repo,
    '[ "$1" = log ] && echo "$2" >> "$(dirname "$0")/calls"; exec real "$@"',
  );
  const command = [inject('agentPrograms').opencode, 'run', '--title', 'Test', 'Paint the button'];
  await runAgainst(new ChatModel([fail(400)]), repo, command);
  await repo.world.settle();

  // OpenCode calls a plugin hundreds of times, and is idle twice after an error.
  expect(bin.read('calls')).toBe('context.start\nchat.message\nsession.idle\ndispose\n');
  const [ref] = Object.keys(repo.refs('refs/backstory/sessions'));
  expect(repo.git('show', `${ref}:summary.txt`)).toContain('Paint the button');
});

test('a backstory that prints nonsense and fails harms neither the prompt nor a result', async () => {
  const repo = shop();
  replaceBackstory(repo, 'echo "{nonsense"; exit 2');
  const replies = [bash('echo $((6 * 7))th; false'), say('Done.')];
  const { requests } = await opencode(repo, 'Count', replies);
  expect(requests.at(-1).text).toContain('42th');
  expect(requests.at(-1).text).not.toContain('nonsense');
});
