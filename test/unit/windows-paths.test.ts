import { homedir } from 'node:os';
import { afterEach, expect, test, vi } from 'vitest';
import { directoryNamedIn } from '../../src/agents/jsonl/named-directory.js';
import { HOOK_PROTOCOLS } from '../../src/agents/hook-registry.js';
import { Checkouts } from '../../src/capture/checkouts.js';
import { mentionReplacer } from '../../src/capture/path-mentions.js';

const ROOT = 'C:\\Users\\Ada\\My Shop';
const checkouts = (path = ROOT) => new Checkouts([{ path, workTree: undefined }]);

afterEach(() => vi.restoreAllMocks());

test.each([
  'C:\\Users\\Ada\\My Shop\\src\\Cart.ts',
  'c:/users/ada/my shop/src/Cart.ts',
  '/c/Users/Ada/My Shop/src/Cart.ts',
  '/c:/Users/Ada/My Shop/src/Cart.ts',
  '/mnt/c/Users/Ada/My Shop/src/Cart.ts',
  '\\\\?\\C:\\Users\\Ada\\My Shop\\src\\Cart.ts',
  '.\\lib\\..\\src\\Cart.ts',
])('%s is a file of the checkout', (file) => {
  expect(checkouts().locate(file, ROOT)?.path).toBe('src/Cart.ts');
});

test('other drives, neighbours and the git directory are not, and a share may hold one', () => {
  for (const file of ['D:\\Users\\Ada\\My Shop\\a', `${ROOT}2\\a`, '..\\a', '.git\\config']) {
    expect(checkouts().locate(file, ROOT), file).toBeUndefined();
  }
  const share = '\\\\files\\team\\shop';
  expect(checkouts(share).locate('src\\a.ts', share)?.path).toBe('src/a.ts');
  expect(checkouts('/c/shop').locate('/c/shop/a\\b', undefined)?.path).toBe('a\\b');
});

test.each([
  [`at ${ROOT}\\src\\a.ts:3`, 'at src\\a.ts:3'],
  [`cd "${ROOT.toLowerCase()}"`, 'cd "."'],
  [JSON.stringify(`${ROOT}\\a.ts`), '"a.ts"'],
  ['/c/Users/Ada/My Shop/a.ts', 'a.ts'],
  ['file:///C:/Users/Ada/My%20Shop/a.ts', 'a.ts'],
  ['C:\\Users\\Ada\\.nuget\\packages', '~\\.nuget\\packages'],
  ['C:\\Users\\Adam\\a', 'C:\\Users\\Adam\\a'],
])('%s is stored as %s', (text, stored) => {
  const folders = { 'C:/Users/Ada': '~', 'C:/Users/Ada/My Shop': '.' };
  expect(mentionReplacer(new Map(Object.entries(folders)))(text)).toBe(stored);
});

test('accents are joined where git joins them, and nowhere else', () => {
  const [joined, apart] = ['café'.normalize('NFC'), 'café'.normalize('NFD')];
  expect(checkouts('/shop').locate(apart, '/shop')?.path).toBe(apart);
  vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  const onMac = checkouts(`/${joined}`);
  expect(onMac.locate(`/${apart}/${apart}.ts`, undefined)?.path).toBe(`${joined}.ts`);
  expect(onMac.relativize(`/${apart}/a /${joined}/b ${homedir()}/c`)).toBe('a b ~/c');
});

test("a transcript's Windows paths lead back to its folder", () => {
  const record = { input: { path: `${ROOT}\\src\\a.ts` } };
  expect(directoryNamedIn(record, (folder) => folder.endsWith('Shop'))).toBe(ROOT);
});

const input = { command: 'del a' };
test.each([
  ['claude-code', 'PreToolUse', { tool_name: 'PowerShell', tool_input: input }, 'powershell'],
  ['claude-code', 'PreToolUse', { tool_name: 'Bash', tool_input: input }, undefined],
  ['codex', 'PreToolUse', { tool_name: 'Bash', tool_input: input }, 'powershell'],
  ['codex', 'PreToolUse', { tool_name: 'Bash', tool_input: input, cwd: '/shop' }, undefined],
  ['gemini-cli', 'BeforeTool', { tool_name: 'run_shell_command', tool_input: input }, 'powershell'],
  ['cursor', 'preToolUse', { tool_name: 'Shell', tool_input: input }, 'powershell'],
  ['copilot', 'preToolUse', { toolName: 'powershell', toolArgs: input }, 'powershell'],
  ['copilot', 'PreToolUse', { tool_name: 'run_in_terminal', tool_input: input }, 'powershell'],
  ['pi', 'tool_call', { toolName: 'powershell', input }, 'powershell'],
  ['opencode', 'tool.execute.before', { args: input, directory: ROOT }, 'powershell'],
])("%s's %s with %j names the shell: %s", (agent, event, payload, shell) => {
  const moment = HOOK_PROTOCOLS.get(agent).momentOf(event, { cwd: ROOT, ...payload });
  expect([moment.command, moment.shell]).toEqual(['del a', shell]);
});

test("a failure of Claude Code's PowerShell tool may bring a lesson", () => {
  const payload = { tool_name: 'PowerShell', tool_input: input, error: 'Access is denied' };
  const moment = HOOK_PROTOCOLS.get('claude-code').momentOf('PostToolUseFailure', payload);
  expect(moment.failure).toBe('Access is denied');
});
