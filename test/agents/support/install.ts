import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** The versions that docs/platforms.md names as tested. */
const AGENTS = {
  'claude-code': { name: '@anthropic-ai/claude-code', version: '2.1.358', program: 'claude' },
  codex: { name: '@openai/codex', version: '0.177.3', program: 'codex' },
  copilot: { name: '@github/copilot', version: '1.0.102', program: 'copilot' },
  'gemini-cli': { name: '@google/gemini-cli', version: '0.72.0', program: 'gemini' },
  opencode: { name: 'opencode-ai', version: '1.19.5', program: 'opencode' },
  // The last that runs on Node 20.
  pi: { name: '@earendil-works/pi-coding-agent', version: '0.74.2', program: 'pi' },
};

const INSTALLED = join(import.meta.dirname, '..', '..', '..', '.agents');

/** Installs each agent's pinned version, unless it is there, and tells the tests where it is. */
export default function setup(project) {
  const programs = Object.entries(AGENTS).map(([agent, pin]) => [agent, install(agent, pin)]);
  project.provide('agentPrograms', Object.fromEntries(programs));
}

function install(agent, { name, version, program }) {
  const folder = join(INSTALLED, agent);
  const path = join(folder, 'node_modules', '.bin', program);
  if (versionOf(path).includes(version)) return path;

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  // The package's install script puts its binary in place, and npm runs it only when told to.
  const manifest = { dependencies: { [name]: version }, allowScripts: { [name]: true } };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
  execFileSync('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund'], {
    cwd: folder,
    stdio: 'inherit',
  });

  const answer = versionOf(path);
  if (!answer.includes(version)) throw new Error(`${name}@${version} does not run: ${answer}`);
  return path;
}

function versionOf(program) {
  const home = mkdtempSync(join(tmpdir(), 'backstory-'));
  const env = {
    HOME: home,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_OFFLINE: 'true',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    PI_OFFLINE: '1',
  };
  const { stdout, stderr, error } = spawnSync(program, ['--version'], { cwd: home, env });
  rmSync(home, { recursive: true, force: true });
  return error?.message ?? `${stdout}${stderr}`;
}
