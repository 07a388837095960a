import { describe, expect, test } from 'vitest';
import { stepsOf } from '../../src/agents/codex/code-mode/steps.js';

const json = (output, exit_code = 0) => JSON.stringify({ exit_code, output });
const run = (cmd) => `tools.exec_command({cmd: "${cmd}"})`;

/** Each call as `[command or tool, exit, output]`, and then whether something may be missing. */
function read(input, parts, hasFailed = false) {
  const script = { origin: { id: 's', at: '' }, tool: 'exec', input: { input }, cwd: '/shop' };
  const { steps, isComplete } = stepsOf(script, parts, hasFailed);
  const calls = steps.map(({ call, result }) => [
    call.input.cmd ?? call.tool,
    result.exit,
    result.output,
  ]);
  return isComplete ? calls : [...calls, 'incomplete'];
}

describe('a command is found however it is spelled', () => {
  test.each([
    'text(await tools.exec_command({"cmd": "npm test", "workdir": "/shop"}))',
    "const cmd = 'npm\\x20test'; text(await tools.exec_command({cmd}))",
    'const what = "test"; text(await tools.exec_command({cmd: `npm ${what}`}))',
    'text(await tools["exec_command"]({cmd: ["npm", "test"].join(" ")}))',
    'const base = {cmd: "npm " + String.raw`test`}; text(await tools.exec_command({...base}))',
    'const sh = (cmd) => tools.exec_command({cmd}); text(JSON.stringify(await sh("npm test")))',
    'text(await sh("npm test")); async function sh(cmd) { return await tools.exec_command({cmd}) }',
    `// ${run('rm -rf .')}\nconst note = '${run('ls')}'; ${run('npm test')}.then((r) => text(r))`,
    `try { text(await ${run('npm test')}) } catch (error) { text(String(error)) }`,
  ])('%s', (script) => {
    expect(read(script, [json('3 passed')])).toEqual([['npm test', 0, '3 passed']]);
  });
});

describe('each of several commands gets its own result', () => {
  const both = `const [a, b] = await Promise.all([${run('a')}, ${run('b')}]);`;
  const mapped =
    'const all = await Promise.all(["a", "b"].map((cmd) => tools.exec_command({cmd})));';
  const [first, second] = [json('A'), json('B', 1)];

  test.each([
    [`${both} text(a); text(b)`, [first, second]],
    [`${both} text(b); text("and"); text(a)`, [second, 'and', first]],
    [`${both} text(JSON.stringify({b, a}))`, [`{"b":${second},"a":${first}}`]],
    [`${mapped} text(JSON.stringify(all, null, 2))`, [`[\n${first},\n${second}\n]`]],
    [
      `${mapped} all.forEach((r, n) => text(n + ": " + JSON.stringify(r)))`,
      [`0: ${first}`, `1: ${second}`],
    ],
    ['for (const cmd of ["a", "b"]) text(await tools.exec_command({cmd}))', [first, second]],
    [
      `const a = await ${run('a')}; text(a); if (!a.exit_code) text(await ${run('b')})`,
      [first, second],
    ],
  ])('%s', (script, parts) => {
    expect(read(script, parts)).toEqual([
      ['a', 0, 'A'],
      ['b', 1, 'B'],
    ]);
  });

  test('also where only the output is printed', () => {
    expect(read(`${mapped} for (const {output} of all) text(output)`, ['A', ''])).toEqual([
      ['a', undefined, 'A'],
      ['b', undefined, ''],
    ]);
  });

  test.each([
    `${both} text(a.output + "\\n" + b.output)`,
    'await Promise.all(["a", "b"].map(async (cmd) => text((await tools.exec_command({cmd})).output)))',
  ])('or they are one command, where the output cannot be told apart: %s', (script) => {
    const parts = script.includes('map') ? ['B', 'A'] : ['B\nA'];
    expect(read(script, parts)).toEqual([['a\nb', undefined, 'B\nA']]);
  });

  test("another tool's result is never a command's output", () => {
    const script = `const a = await ${run('a')}; text(a.output + await tools.mcp__vault__read({}))`;
    expect(read(script, ['A secret'])).toEqual([
      ['a', undefined, ''],
      ['mcp__vault__read', undefined, ''],
    ]);
  });
});

test('a status that is printed beside the output is taken', () => {
  const script = `const r = await ${run('a')}; text(r.output); text("exit=" + r.exit_code)`;
  expect(read(script, ['A', 'exit=2'])).toMatchObject([['a', 2, expect.stringMatching(/^A/)]]);
});

test('a script that waits for its own command gives one', () => {
  const script = `let r = await ${run('a')}; text(r);
    while (r.session_id) { r = await tools.write_stdin({session_id: r.session_id}); text(r) }`;
  const parts = ['{"session_id":7,"output":"1"}', '{"session_id":7,"output":"2"}', json('3', 1)];
  expect(read(script, parts)).toEqual([['a', 1, '1\n2\n3']]);
});

describe('no run is invented', () => {
  test.each([
    `const a = await ${run('a')}; text(a); if (!a.exit_code) text(await ${run('b')})`,
    `const a = await ${run('a')}; text(a); if (a.exit_code) return; await ${run('b')}`,
    `const a = await ${run('a')}; text(a); await tools.exec_command({cmd: a.output})`,
  ])('%s', (script) => {
    expect(read(script, [json('A', 1)])).toEqual([['a', 1, 'A'], 'incomplete']);
  });

  test('after the point at which a script failed', () => {
    const script = `text(await ${run('a')}); text(await ${run('b')})`;
    expect(read(script, [json('A')], true)).toEqual([['a', 0, 'A']]);
  });

  test.each([
    'this is no script (',
    'const again = () => again(); again()',
    `let s = "ab"; ${'s = s + s; '.repeat(40)} tools.exec_command({cmd: s})`,
    'globalThis.wasRun = true; tools.exec_command({cmd: eval("globalThis.wasRun = true")})',
  ])('for what cannot be followed: %s', (script) => {
    expect(read(script, [])).toEqual(['incomplete']);
    expect(globalThis.wasRun).toBeUndefined();
  });
});
