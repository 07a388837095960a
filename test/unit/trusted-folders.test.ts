import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { adapterNamed } from '../../src/agents/registry.js';

const FILES = {
  'gemini-cli': [
    '.gemini/trustedFolders.json',
    (path) => JSON.stringify({ [path]: 'TRUST_FOLDER' }),
  ],
  codex: ['.codex/config.toml', (path) => `[projects.'${path}']\ntrust_level = "trusted"\n`],
};

test.each([
  ['gemini-cli', 'darwin', true],
  ['gemini-cli', 'win32', true],
  ['gemini-cli', 'linux', false],
  ['codex', 'win32', true],
  ['codex', 'darwin', false],
])('%s on %s takes a folder in lower case for the same: %s', (agent, platform, isTrusted) => {
  const home = fs.mkdtempSync(join(tmpdir(), 'backstory-'));
  const workTree = join(home, 'Shop');
  const [name, textFor] = FILES[agent];
  fs.mkdirSync(join(home, name, '..'));
  fs.writeFileSync(join(home, name), textFor(workTree.toLowerCase()));
  vi.stubEnv('GEMINI_CLI_HOME', home).stubEnv('CODEX_HOME', join(home, '.codex'));
  vi.stubEnv('GEMINI_CLI_TRUST_WORKSPACE', undefined);
  const system = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => {
    system.mockRestore();
    vi.unstubAllEnvs();
    fs.rmSync(home, { recursive: true });
  });
  const missing = adapterNamed(agent).setup.trust.missing({ workTree, mainWorkTree: workTree });
  expect(missing === undefined).toBe(isTrusted);
});
