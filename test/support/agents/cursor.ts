import { join } from 'node:path';
import { STORY } from '../story.js';

const ID = '33333333-2222-4333-8444-555555555555';
const common = (repo) => ({ conversation_id: ID, workspace_roots: [repo.path] });

function records(root) {
  const { edit, failure, commit } = STORY;
  const path = join(root, edit.path);
  const line = (role, ...content) => ({ role, message: { content } });
  const text = (words) => ({ type: 'text', text: words });
  const tool = (name, input) =>
    line('assistant', text('[REDACTED]'), { type: 'tool_use', name, input });
  const opening = [
    '<timestamp>Monday, Mar 2, 2026, 11:00 AM (UTC+2)</timestamp>',
    `<attached_files>${STORY.unstored}</attached_files>`,
    `<user_query>\n${STORY.prompt}\n</user_query>`,
  ];
  return [
    line('user', text(opening.join('\n'))),
    tool('Read', { path }),
    tool('StrReplace', { path, old_string: edit.before, new_string: edit.after }),
    tool('Shell', { command: failure.command }),
    tool('Shell', { command: commit.command }),
    line('assistant', text(STORY.reply)),
  ];
}

export default {
  lacks: ['tokens', 'output'],
  write(repo) {
    const home = repo.at(repo.env.HOME ?? repo.world.home);
    const slug = repo.path.slice(1).replace(/[^A-Za-z0-9]/g, '-');
    const name = `.cursor/projects/${slug}/agent-transcripts/${ID}/${ID}.jsonl`;
    home.write({
      [name]: records(repo.path)
        .map((record) => `${JSON.stringify(record)}\n`)
        .join(''),
    });
    return { id: ID, path: join(home.path, name) };
  },
  hooks: {
    prompt: (repo, prompt) => ['beforeSubmitPrompt', { ...common(repo), prompt }],
    command: (repo, command) => [
      'preToolUse',
      { ...common(repo), tool_name: 'Shell', tool_input: { command } },
    ],
    denies: (reply) => reply.permission === 'deny',
  },
};
