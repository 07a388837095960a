import { expect, test } from 'vitest';
import { eventsByKind, linesOf } from '../../support/samples.js';
import { World } from '../../support/world.js';

/** Each entry follows the one before it, unless it names its parent. */
function imported(...entries) {
  const repo = new World().repo();
  const lines = entries.map(({ parentId, ...message }, number) => ({
    type: 'message',
    id: `e${number}`,
    parentId: parentId ?? (number === 0 ? null : `e${number - 1}`),
    timestamp: new Date(Date.UTC(2026, 2, 2, 9, number)),
    message,
  }));
  repo.write({
    '../pi.jsonl': linesOf([{ type: 'session', id: 'tree', cwd: repo.path }, ...lines]),
  });
  expect(repo.json('import', '../pi.jsonl')).not.toHaveProperty('gaps');
  return repo;
}

const user = (content, more) => ({ role: 'user', content, ...more });
const reply = { role: 'assistant', content: [{ type: 'text', text: 'Done.' }] };

test('a branch that was left does not stand', () => {
  const repo = imported(user('One'), reply, user('Two'), reply, user('Three', { parentId: 'e1' }));
  expect(repo.json('view', 'tree').prompts).toEqual(['One', 'Three']);
});

test("a skill's text is no prompt, and a script's calls and the person's commands are kept", () => {
  const calls = [{ name: 'write', arguments: { path: 'a.js', content: 'a\n' }, status: 'ok' }];
  const repo = imported(
    user('<skill name="ship" location="/s">\nWords of the skill\n</skill>\n\nthe cart'),
    { role: 'assistant', content: [{ type: 'toolCall', id: 'c', name: 'codemode' }] },
    { role: 'toolResult', toolCallId: 'c', toolName: 'codemode', nestedCalls: { calls } },
    user('And the tax'),
    { role: 'assistant', stopReason: 'aborted', content: [{ type: 'toolCall', id: 'd' }] },
    { role: 'bashExecution', command: 'make', output: '', exitCode: 2 },
    user('Go on'),
  );
  const ofKind = eventsByKind(repo, 'tree');
  expect(ofKind('prompt')).toMatchObject([
    { text: 'the cart', command: '/skill:ship' },
    { via: 'queued' },
    { text: 'Go on' },
  ]);
  expect(ofKind('edit')).toMatchObject([{ path: 'a.js', added: 1 }]);
  expect(ofKind('command')).toMatchObject([{ command: 'make', exit: 2 }]);
  expect(ofKind('interrupt')).toHaveLength(1);
});
