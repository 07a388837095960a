import { expect, test } from 'vitest';
import { learn } from '../support/memory.js';
import { World } from '../support/world.js';
import { call, claude, say } from './support/claude-code.js';

test('Claude Code searches and saves through the server that init registered', async () => {
  const repo = new World().repo();
  repo.run('init');
  learn(repo, 'Invoices are rounded half to even');
  const replies = [
    call('mcp__backstory__search', { query: 'invoice' }),
    call('mcp__backstory__save', { text: 'Install with pnpm', quote: 'we only use pnpm' }),
    say('Noted.'),
  ];
  const permissions = ['--allowedTools', 'mcp__backstory'];
  const { id, requests } = await claude(repo, 'Remember that we only use pnpm', replies, {
    permissions,
  });

  const [first, second] = requests.filter(({ thread }) => thread === 'main');
  expect(JSON.stringify(first.body)).toContain('Backstory holds this repository');
  expect(first.text).not.toContain('half to even');
  expect(second.text).toContain('half to even');
  const drafts = repo.json('learn', 'list', '--status', 'draft');
  expect(drafts.find(({ text }) => text === 'Install with pnpm')).toMatchObject({
    fromUser: true,
    evidence: [{ session: id, quote: 'Remember that we only use pnpm' }],
  });
});
