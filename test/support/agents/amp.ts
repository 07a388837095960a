import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { STORY } from '../story.js';

const ID = 'T-019b9d03-62e3-772f-9780-3e637f90eaec';

function ran(id, name, input, result) {
  const run = { status: 'done', result };
  return [
    { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
    { role: 'user', content: [{ type: 'tool_result', toolUseID: id, run }] },
  ];
}

export default {
  write(repo) {
    const { edit, failure, commit, tokens, unstored } = STORY;
    const path = join(repo.path, edit.path);
    const bash = (id, { command, output, exit = 0 }) =>
      ran(id, 'Bash', { cmd: command }, { output, exitCode: exit });
    const usage = {
      model: 'claude-opus-4-5',
      inputTokens: tokens.input,
      outputTokens: tokens.output,
      cacheReadInputTokens: tokens.cacheRead,
    };
    const messages = [
      {
        role: 'user',
        meta: { sentAt: STORY.start },
        content: [{ type: 'text', text: STORY.prompt }],
      },
      { role: 'info', content: [{ type: 'text', text: unstored }] },
      { role: 'assistant', content: [{ type: 'thinking', thinking: unstored }] },
      ...ran('toolu_1', 'Read', { path }, { content: unstored }),
      ...ran('toolu_2', 'edit_file', { path, old_str: edit.before, new_str: edit.after }, {}),
      ...bash('toolu_3', failure),
      ...bash('toolu_4', commit),
      { role: 'assistant', usage, content: [{ type: 'text', text: STORY.reply }] },
    ];
    const thread = {
      id: ID,
      created: STORY.start,
      messages: messages.map((message, messageId) => ({ ...message, messageId })),
      env: { initial: { trees: [{ uri: pathToFileURL(repo.path).href }] } },
      usageLedger: { events: [{ model: usage.model, tokens }] },
    };
    const threads = repo.at(join(repo.env.HOME ?? repo.world.home, '.local/share/amp/threads'));
    threads.write({ [`${ID}.json`]: JSON.stringify(thread, null, 2) });
    return { id: ID, path: join(threads.path, `${ID}.json`) };
  },
};
