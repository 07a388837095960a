// Runs the hooks that `init` commits as each agent does, in every shell that this system has, with
// the `backstory` on PATH and without it. It needs only Node and git, so it runs on Windows too.
import assert from 'node:assert/strict';
import { execSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { after, test } from 'node:test';

const IS_WINDOWS = process.platform === 'win32';
const PROMPT = 'Explain the cart of the café';
const FOLDERS = process.env.PATH.split(delimiter);

const root = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'backstory-')));
after(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 20, retryDelay: 200 }));

function folder(name) {
  fs.mkdirSync(join(root, name), { recursive: true });
  return join(root, name);
}

function person(name, folders) {
  const { SystemRoot, ComSpec, PATHEXT, TEMP } = process.env;
  const home = { HOME: folder(name), USERPROFILE: folder(name) };
  const env = { SystemRoot, ComSpec, PATHEXT, TEMP, POWERSHELL_TELEMETRY_OPTOUT: '1', ...home };
  return {
    cwd: folder('my shop'),
    env: { ...env, PATH: folders.join(delimiter) },
    encoding: 'utf8',
  };
}

const user = person('user', FOLDERS);
const teammate = person(
  'teammate',
  FOLDERS.filter((each) => !fs.existsSync(join(each, 'backstory'))),
);

function installed(...names) {
  return names.flatMap((name) => {
    const paths = FOLDERS.map((each) => join(each, IS_WINDOWS ? `${name}.exe` : name));
    const path = paths.find((each) => fs.existsSync(each));
    return path ? { name, path } : [];
  });
}

const gitBash = { name: 'Git Bash', path: 'C:\\Program Files\\Git\\bin\\bash.exe' };
const SHELLS = {
  sh: IS_WINDOWS
    ? [gitBash].filter(({ path }) => fs.existsSync(path))
    : installed('sh', 'bash', 'zsh'),
  powerShell: installed('pwsh', 'powershell'),
  cmd: IS_WINDOWS ? installed('cmd') : [],
};

function run(kind, { path }, command, options) {
  if (kind === 'cmd') return spawnSync(command, { ...options, shell: path });
  const flags = kind === 'sh' ? ['-c'] : ['-NoProfile', '-NonInteractive', '-Command'];
  return spawnSync(path, [...flags, command], options);
}

/** The prompt hook of each agent, as `init` wrote it. */
function committedHooks() {
  const agents = ['claude-code', 'codex', 'copilot', 'cursor', 'gemini-cli'];
  execSync('git init --quiet', user);
  execSync('git config user.name Dev && git config user.email dev@example.com', user);
  execSync(`backstory init ${agents.map((name) => `--agent ${name}`).join(' ')}`, user);
  const hooksIn = (name) => JSON.parse(fs.readFileSync(join(user.cwd, name), 'utf8')).hooks;
  return {
    claude: hooksIn('.claude/settings.json').UserPromptSubmit[0].hooks[0],
    codex: hooksIn('.codex/hooks.json').UserPromptSubmit[0].hooks[0],
    copilot: hooksIn('.github/hooks/backstory.json').userPromptSubmitted[0],
    cursor: hooksIn('.cursor/hooks.json').beforeSubmitPrompt[0],
    gemini: hooksIn('.gemini/settings.json').BeforeAgent[0].hooks[0],
  };
}

const { claude, codex, copilot, cursor, gemini } = committedHooks();
const onInput = (command) => (input) => ({ command, input });

function asHereDocument(payload) {
  return {
    command: `${cursor.command} <<'CURSOR_HOOK_EOF'\n${payload}\nCURSOR_HOOK_EOF`,
    input: '',
  };
}

function asPipeline(payload) {
  const file = join(root, 'payload.json');
  fs.writeFileSync(file, `\uFEFF${payload}`);
  const source = `$OutputEncoding = [Text.Encoding]::UTF8; Get-Content -LiteralPath '${file}' -Raw`;
  return { command: `${source} | & { $input | ${cursor.command} }`, input: '' };
}

const GEMINI_ENDING = '; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }';
const CALLS = [
  ['claude-code', 'sh', onInput(claude.command)],
  ['claude-code', 'powerShell', onInput(claude.command)],
  ['claude-code', 'cmd', onInput(claude.command)],
  ['codex', 'sh', onInput(codex.command)],
  ['codex', 'powerShell', onInput(codex.commandWindows)],
  ['codex', 'cmd', onInput(codex.commandWindows)],
  ['copilot', 'sh', onInput(copilot.bash)],
  ['copilot', 'powerShell', onInput(copilot.powershell)],
  ['gemini-cli', 'sh', onInput(gemini.command)],
  ['gemini-cli', 'powerShell', onInput(gemini.command + GEMINI_ENDING)],
  ['cursor', 'sh', asHereDocument],
  ['cursor', 'powerShell', asPipeline],
];

const expected = [];
for (const [agent, kind, callWith] of CALLS) {
  for (const shell of SHELLS[kind]) {
    test(`${agent} under ${shell.name}`, () => {
      const id = `${agent}-${shell.name.replace(' ', '-')}`;
      const fields = { session_id: id, cwd: user.cwd, prompt: PROMPT };
      // More than a pipe holds, so that a hook which does not read it fails the writer.
      const padding = agent === 'cursor' ? '' : 'x'.repeat(500_000);
      const { command, input } = callWith(JSON.stringify({ ...fields, padding }));
      for (const who of [teammate, user]) {
        const { status, stdout, stderr, error } = run(kind, shell, command, { ...who, input });
        assert.deepEqual({ status, stderr, error }, { status: 0, stderr: '', error: undefined });
        // Backstory may answer, and the shell adds nothing.
        assert.match(stdout, who === user ? /^(\{.*\}\r?\n)?$/ : /^$/);
      }
      expected.push(`${agent} ${id} ${PROMPT}`);
    });
  }
}

test('each call is recorded, and no shell left a file behind', () => {
  const sessions = JSON.parse(execSync('backstory list --limit 100 --json', user));
  const recorded = sessions.map(({ agent, id, intent }) => `${agent} ${id} ${intent}`);
  assert.deepEqual(recorded.sort(), expected.sort());
  assert.deepEqual(
    fs.readdirSync(user.cwd).filter((name) => !name.startsWith('.')),
    [],
  );
});
