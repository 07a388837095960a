import { join } from 'node:path';
import { call, say } from '../support/chat-model.js';
import { copilot } from '../support/copilot.js';

function replyFor(repo, step) {
  if (step.say) return say(step.say);
  if (step.run) return call('bash', { command: step.run, description: 'Run it' });
  const path = join(repo.path, step.edit);
  return call('edit', { path, old_str: step.before, new_str: step.after });
}

export default async function drive(repo, prompt, steps, { resume } = {}) {
  const replies = steps.map((step) => replyFor(repo, step));
  const { id, requests } = await copilot(repo, prompt, replies, {
    resume,
    flags: ['--allow-all-mcp-server-instructions'],
  });
  return {
    id,
    requests: requests.map(({ body, text, tokens }) => ({
      text,
      whole: JSON.stringify(body),
      tokens,
    })),
  };
}
