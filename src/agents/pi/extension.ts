import { LAUNCHERS } from '../../config/launchers.js';
import type { Origin } from '../../config/personal-setup.js';
import { PATH_ALONE } from '../hook-command.js';
import { PROGRAM } from '../hook-setup.js';

export const EXTENSION_SIGN = 'Written by "backstory init"';
/** Opens what the extension adds to a tool's result, which Pi stores as if the tool had said it. */
export const NOTES_TAG = '<backstory-notes>';

/** Pi has no command hooks. It runs this in its own process, and blocks a tool if this throws. */
export const extensionText = (
  origin: Origin,
) => `// ${EXTENSION_SIGN}, which also updates it. "backstory uninstall" removes it.
// It records sessions and recalls the team's notes. Without Backstory installed, it does nothing.
import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';

const DEADLINE_MS = 10000;
// On Windows, no program from the checkout. Elsewhere, an editor's PATH may lack the installed one.
const LOOKUP =
  process.platform === 'win32'
    ? { ${PATH_ALONE}: '1' }
    : { PATH: process.env.PATH + ':' + join(homedir(), '${LAUNCHERS}') };
const WATCHED_TOOLS = ['bash', 'powershell', 'read', 'edit', 'write'];

function run(event, payload) {
  return new Promise((done) => {
    const child = spawn('${PROGRAM}', ['log', event, '--agent', 'pi', '--from', '${origin}'], {
      cwd: payload.cwd,
      env: { ...process.env, ...LOOKUP },
      stdio: ['pipe', 'pipe', 'ignore'],
      shell: process.platform === 'win32',
      windowsHide: true,
      timeout: DEADLINE_MS,
      killSignal: 'SIGKILL',
    });
    let printed = '';
    child.on('close', () => done(printed));
    child.on('error', () => done(''));
    child.stdout.setEncoding('utf8').on('data', (text) => (printed += text));
    child.stdin.on('error', () => {}).end(JSON.stringify(payload));
  });
}

/** Backstory's answer, which is empty if it has nothing to say or anything goes wrong. */
async function ask(event, { cwd, sessionManager }, fields) {
  try {
    const sessionId = sessionManager.getSessionId();
    const sessionFile = sessionManager.getSessionFile();
    return JSON.parse(await run(event, { sessionId, sessionFile, cwd, ...fields }));
  } catch {
    return {};
  }
}

export default function backstory(pi) {
  const warnings = new Map();
  let opening;
  let lastEnd;

  pi.on('session_start', async ({ reason }, context) => {
    opening = (await ask('session_start', context, { reason })).context;
  });

  pi.on('before_agent_start', async ({ prompt, systemPrompt }, context) => {
    const content = (await ask('before_agent_start', context, { prompt })).context;
    return {
      ...(opening && { systemPrompt: systemPrompt + '\\n\\n' + opening }),
      ...(content && { message: { customType: '${PROGRAM}', content, display: false } }),
    };
  });

  pi.on('tool_call', async ({ toolName, toolCallId, input }, context) => {
    if (!WATCHED_TOOLS.includes(toolName)) return undefined;
    const answer = await ask('tool_call', context, { toolName, input });
    if (answer.context) warnings.set(toolCallId, answer.context);
    return answer.denial ? { block: true, reason: answer.denial } : undefined;
  });

  pi.on('tool_result', async ({ toolName, toolCallId, input, content, isError }, context) => {
    if (!WATCHED_TOOLS.includes(toolName)) return undefined;
    const output = input.command && content.map(({ text }) => text).join('\\n');
    const answer = await ask('tool_result', context, { toolName, input, output, isError });
    const notes = [warnings.get(toolCallId), answer.context].filter(Boolean);
    warnings.delete(toolCallId);
    if (notes.length === 0) return undefined;
    const text = ['${NOTES_TAG}', ...notes, '</backstory-notes>'].join('\\n');
    return { content: [...content, { type: 'text', text }] };
  });

  pi.on('agent_end', async (_event, context) => {
    await (lastEnd = ask('agent_end', context));
  });

  pi.on('session_shutdown', async (_event, context) => {
    await lastEnd;
    await ask('session_shutdown', context);
  });
}
`;
