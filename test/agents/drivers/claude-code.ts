import { join } from 'node:path';
import { bash, call, claude, say } from '../support/claude-code.js';

function repliesFor(repo, step) {
  if (step.run) return [bash(step.run)];
  if (step.say) return [say(step.say)];
  const file_path = join(repo.path, step.edit);
  const change = { file_path, old_string: step.before, new_string: step.after };
  return [call('Read', { file_path }), call('Edit', change)];
}

export default async function drive(repo, prompt, steps, { resume } = {}) {
  const replies = steps.flatMap((step) => repliesFor(repo, step));
  const { id, requests } = await claude(repo, prompt, replies, { resume });
  const main = requests.filter(({ thread }) => thread === 'main');
  return {
    id,
    requests: main.map(({ body, text, usage }) => ({
      text,
      whole: JSON.stringify(body),
      tokens: {
        input: usage.input_tokens,
        output: usage.output_tokens,
        cacheRead: usage.cache_read_input_tokens,
      },
    })),
  };
}
