import { LAUNCHERS } from '../../config/launchers.js';
import type { Origin } from '../../config/personal-setup.js';
import { PATH_ALONE } from '../hook-command.js';
import { PROGRAM } from '../hook-setup.js';

export const PLUGIN_SIGN = 'Written by "backstory init"';
/** Marks what the plugin adds to a tool's output, which OpenCode stores as if the tool had said it. */
export const NOTES_TAG = 'backstory-notes';

/**
 * OpenCode has no command hooks. It runs this in its own process, sets it no time limit, and lets
 * an error in it fail the prompt or replace a tool's result.
 */
export const pluginText = (
  origin: Origin,
) => `// ${PLUGIN_SIGN}, which also updates it. "backstory uninstall" removes it.
// It records sessions and recalls the team's notes. Without Backstory installed, it does nothing.
import { spawn } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

const DEADLINE_MS = 10000;
// On Windows, no program from the checkout. Elsewhere, an editor's PATH may lack the installed one.
const LOOKUP =
  process.platform === 'win32'
    ? { ${PATH_ALONE}: '1' }
    : { PATH: process.env.PATH + ':' + join(homedir(), '${LAUNCHERS}') };
const WRITING_TOOLS = ['edit', 'multiedit', 'write', 'apply_patch'];

/** The value of the work, or undefined if it fails or is late. */
function attempt(work) {
  let timer;
  const late = new Promise((done) => (timer = setTimeout(done, DEADLINE_MS)));
  const result = (async () => work())().catch(() => undefined);
  return Promise.race([result, late]).finally(() => clearTimeout(timer));
}

/** Each release channel has a database of its own, and the one in use was written last. */
function findDatabase() {
  const { XDG_DATA_HOME, OPENCODE_DB } = process.env;
  const folder = join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'opencode');
  if (OPENCODE_DB) return resolve(folder, OPENCODE_DB);
  try {
    const written = (name) => statSync(join(folder, name)).mtimeMs;
    const logs = readdirSync(folder).filter((name) => /^opencode.*[.]db-wal$/.test(name));
    return join(folder, logs.sort((a, b) => written(b) - written(a))[0].replace(/-wal$/, ''));
  } catch {
    return join(folder, 'opencode.db');
  }
}

export const Backstory = async ({ client, directory }) => {
  const parents = new Map();
  const openings = new Map();
  const warnings = new Map();
  const working = new Set();
  const used = new Set();
  let lastIdle;
  let isMissing = false;

  function run(event, payload) {
    return new Promise((done) => {
      const child = spawn('${PROGRAM}', ['log', event, '--agent', 'opencode', '--from', '${origin}'], {
        cwd: directory,
        env: { ...process.env, ...LOOKUP },
        stdio: ['pipe', 'pipe', 'ignore'],
        shell: process.platform === 'win32',
        windowsHide: true,
        timeout: DEADLINE_MS,
        killSignal: 'SIGKILL',
      });
      let printed = '';
      child.on('close', () => done(printed));
      child.on('error', (error) => {
        isMissing = error.code === 'ENOENT';
        done('');
      });
      child.stdout.setEncoding('utf8').on('data', (text) => (printed += text));
      child.stdin.on('error', () => {}).end(JSON.stringify(payload));
    });
  }

  /** A sub-agent is a session of its own to OpenCode, and part of its parent's to Backstory. */
  async function rootOf(id) {
    if (!parents.has(id)) {
      const found = await attempt(() => client.session.get({ path: { id } }));
      parents.set(id, found?.data?.parentID);
    }
    return parents.get(id) ? rootOf(parents.get(id)) : id;
  }

  async function ask(event, id, fields) {
    if (isMissing || !id) return undefined;
    return attempt(async () => {
      const sessionID = await rootOf(id);
      const subagent = sessionID === id ? undefined : id;
      const payload = { sessionID, subagent, directory, database: findDatabase(), ...fields };
      used.add(sessionID);
      return JSON.parse(await run(event, payload));
    });
  }

  /** Asked once, since the system prompt is built again for every request. */
  function opening(id) {
    if (!openings.has(id)) openings.set(id, ask('context.start', id));
    return openings.get(id);
  }

  function subjectOf({ command, workdir, filePath, patchText } = {}) {
    return { command, workdir, filePath, patchText };
  }

  const hooks = {
    async event({ event: { type, properties } }) {
      const { info, sessionID, status } = properties;
      if (type === 'session.created') parents.set(info.id, info.parentID);
      if (type === 'session.compacted') openings.delete(sessionID);
      if (type === 'session.status' && status.type === 'busy') working.add(sessionID);
      if (type === 'session.idle' && working.delete(sessionID) && !parents.get(sessionID)) {
        lastIdle = ask(type, sessionID);
      }
    },

    // Without this mark, a command's template could not be told from what a person typed.
    async 'command.execute.before'(input, { parts }) {
      const backstory = { command: input.command, arguments: input.arguments };
      for (const part of parts.filter(({ type }) => type === 'text')) {
        part.metadata = { ...part.metadata, backstory };
      }
    },

    async 'chat.message'({ sessionID }, { message, parts }) {
      await opening(sessionID);
      const typed = parts.filter((part) => part.type === 'text' && !part.synthetic);
      const prompt = typed.map(({ text }) => text).join('\\n');
      const text = (await ask('chat.message', sessionID, { prompt }))?.context;
      if (!text) return;
      const ids = { id: parts.at(-1).id + 'b', sessionID, messageID: message.id };
      parts.push({ ...ids, type: 'text', text, synthetic: true });
    },

    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      const text = (await opening(sessionID))?.context;
      // Some models refuse a second system message.
      if (text) system.push([system.pop(), text].filter(Boolean).join('\\n\\n'));
    },

    async 'shell.env'({ sessionID }, { env }) {
      if (sessionID && !isMissing) env.BACKSTORY_OPENCODE_SESSION = await rootOf(sessionID);
    },

    async 'tool.execute.after'({ tool, sessionID, callID, args }, output) {
      const notes = [warnings.get(callID)];
      warnings.delete(callID);
      // Behind a pipe or a list, a command can fail and still exit 0.
      const mayHaveFailed =
        tool === 'bash' && (output.metadata?.exit !== 0 || /[|;\\n]/.test(args.command));
      if (mayHaveFailed || tool === 'read' || WRITING_TOOLS.includes(tool)) {
        const fields = { args: subjectOf(args), failure: mayHaveFailed && output.output };
        notes.push((await ask('tool.execute.after', sessionID, fields))?.context);
      }
      for (const note of notes.filter(Boolean)) {
        output.output += '\\n\\n<${NOTES_TAG}>\\n' + note + '\\n</${NOTES_TAG}>';
      }
    },

    // OpenCode does not wait for event handlers, but it waits for this.
    async dispose() {
      await lastIdle;
      await Promise.all([...used].map((id) => ask('dispose', id)));
    },
  };

  async function denialOf({ tool, sessionID, callID }, { args }) {
    if (tool !== 'bash' && !WRITING_TOOLS.includes(tool)) return undefined;
    const answer = await ask('tool.execute.before', sessionID, { args: subjectOf(args) });
    if (answer?.context) warnings.set(callID, answer.context);
    return answer?.denial;
  }

  const harmless = Object.entries(hooks).map(([name, hook]) => [
    name,
    (input, output) => hook(input, output).catch(() => {}),
  ]);
  return {
    ...Object.fromEntries(harmless),
    async 'tool.execute.before'(input, output) {
      const denial = await denialOf(input, output).catch(() => undefined);
      if (denial) throw new Error(denial);
    },
  };
};
`;
