import { expect, inject } from 'vitest';
import { runOffline } from '../support/offline.js';
import { addSettings } from '../support/settings.js';

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false },
};

function partOf(step) {
  if (step.say) return { text: step.say };
  const change = { file_path: step.edit, old_string: step.before, new_string: step.after };
  const functionCall = step.run
    ? { name: 'run_shell_command', args: { command: step.run } }
    : { name: 'replace', args: { ...change, instruction: 'Change it.' } };
  return { functionCall, thoughtSignature: 'c2ln' };
}

function textIn(value) {
  if (typeof value === 'string') return value;
  return value && typeof value === 'object' ? Object.values(value).map(textIn).join('\n') : '';
}

export default async function drive(repo, prompt, steps, { resume } = {}) {
  const parts = steps.map(partOf);
  const requests = [];
  const answer = ({ path, body }, response) => {
    if (!path.endsWith(':streamGenerateContent')) return response.writeHead(404).end();
    const number = requests.length + 1;
    const tokens = { input: 100 + number, output: 20 + 3 * number, cacheRead: 1000 + 7 * number };
    requests.push({ text: textIn(body.contents), whole: JSON.stringify(body), tokens });
    const content = { role: 'model', parts: [parts.shift() ?? { text: 'The script has ended.' }] };
    const usageMetadata = {
      promptTokenCount: tokens.input + tokens.cacheRead,
      cachedContentTokenCount: tokens.cacheRead,
      candidatesTokenCount: tokens.output - 7,
      thoughtsTokenCount: 7,
    };
    const chunk = { candidates: [{ content, finishReason: 'STOP' }], usageMetadata };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify(chunk)}\r\n\r\n`);
  };

  addSettings(repo, '.gemini/settings.json', SETTINGS);
  const command = [
    inject('agentPrograms')['gemini-cli'],
    ...['-p', prompt, '-m', 'gemini-2.5-pro', '--approval-mode', 'yolo', '--output-format', 'json'],
    ...(resume ? ['--resume', resume] : []),
  ];
  const trusting = repo.withEnv({
    GEMINI_API_KEY: 'dummy',
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    TMPDIR: repo.world.folder('tmp'),
  });
  const urlVariable = 'GOOGLE_GEMINI_BASE_URL';
  const { status, stdout, stderr } = await runOffline(trusting, command, { urlVariable, answer });
  expect(status, `${stderr}${stdout}`).toBe(0);
  expect(parts).toEqual([]);
  await repo.world.settle();
  return { id: JSON.parse(stdout).session_id, requests };
}
