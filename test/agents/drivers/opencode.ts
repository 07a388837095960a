import { join } from 'node:path';
import { call, say } from '../support/chat-model.js';
import { opencode } from '../support/opencode.js';

function repliesFor(repo, step) {
  if (step.run) return [call('bash', { command: step.run, description: 'Run it' })];
  if (step.say) return [say(step.say)];
  const filePath = join(repo.path, step.edit);
  const change = { filePath, oldString: step.before, newString: step.after };
  return [call('read', { filePath }), call('edit', change)];
}

export default async function drive(repo, prompt, steps, { resume } = {}) {
  const replies = steps.flatMap((step) => repliesFor(repo, step));
  const { id, requests } = await opencode(repo, prompt, replies, { resume });
  const main = requests.filter(({ thread }) => thread === 'main');
  return {
    id,
    requests: main.map(({ body, text, tokens }) => ({ text, whole: JSON.stringify(body), tokens })),
  };
}
