import { codex, say, scripted } from '../support/codex.js';

function replyFor(step) {
  if (step.say) return say(step.say);
  if (step.run) return scripted('exec_command', { cmd: step.run, login: false });
  const lines = [`*** Update File: ${step.edit}`, '@@', `-${step.before}`, `+${step.after}`];
  return scripted('apply_patch', ['*** Begin Patch', ...lines, '*** End Patch'].join('\n'));
}

export default function drive(repo, prompt, steps, { resume } = {}) {
  return codex(repo, prompt, steps.map(replyFor), { command: resume ? ['resume', resume] : [] });
}
