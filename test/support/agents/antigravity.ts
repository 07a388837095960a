import { join } from 'node:path';
import { linesOf } from '../samples.js';
import { STORY } from '../story.js';

const ID = '66c0ceeb-1111-4493-90a0-3c97b6a426af';
const TIMING = 'Created At: 2026-03-02T09:00:00Z\nCompleted At: 2026-03-02T09:00:01Z\n';

export const planned = (...calls) => ({
  source: 'MODEL',
  type: 'PLANNER_RESPONSE',
  tool_calls: calls.map(([name, args]) => ({ name, args })),
});
export const result = (text, more) => ({
  source: 'MODEL',
  type: 'GENERIC',
  content: TIMING + text,
  ...more,
});
export const asked = (words) => ({
  source: 'USER_EXPLICIT',
  type: 'USER_INPUT',
  content: `<USER_REQUEST>\n${words}\n</USER_REQUEST>\n<ADDITIONAL_METADATA>\n${STORY.unstored}\n</ADDITIONAL_METADATA>`,
});

/** A step that is undefined has its number, and is not written. */
export function leave(repo, steps, file = 'transcript_full.jsonl') {
  const numbered = steps.flatMap((step, step_index) => {
    const created_at = new Date(STORY.start + step_index * 1000);
    return step ? { step_index, status: 'DONE', created_at, ...step } : [];
  });
  const home = repo.at(join(repo.env.HOME ?? repo.world.home, '.gemini/antigravity-cli'));
  const name = `brain/${ID}/.system_generated/logs/${file}`;
  home.write({
    [name]: linesOf(numbered),
    'history.jsonl': linesOf([{ workspace: repo.path, conversationId: ID }]),
  });
  return { id: ID, path: join(home.path, name) };
}

export default {
  write(repo) {
    const { edit, failure, commit, tokens, unstored } = STORY;
    const path = join(repo.path, edit.path);
    const ran = ({ command, output, exit = 0 }) => [
      planned(['run_command', { CommandLine: command, Cwd: repo.path }]),
      result(`Command exited with code ${exit}.\n\nCommand output:\n${output}`),
    ];
    const change = { TargetFile: path, TargetContent: edit.before, ReplacementContent: edit.after };
    return leave(repo, [
      asked(STORY.prompt),
      { source: 'SYSTEM', type: 'EPHEMERAL_MESSAGE', content: unstored },
      planned(['view_file', { AbsolutePath: path }], ['replace_file_content', change]),
      result(unstored),
      result('The following changes were made'),
      ...ran(failure),
      ...ran(commit),
      {
        ...planned(),
        content: STORY.reply,
        thinking: unstored,
        model: 'gemini-2.5-pro',
        input_tokens: tokens.input,
        output_tokens: tokens.output,
        cache_read_tokens: tokens.cacheRead,
      },
    ]);
  },
};
