import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { World } from '../../support/world.js';

const MEGABYTE = 1_000_000;

function commandPayload(repo, session, name, stdout = '') {
  const call = { tool_name: 'Bash', tool_use_id: name, tool_input: { command: `run ${name}` } };
  const sender = new ClaudeSession(repo, session, { transcript: false });
  return sender.payload('PostToolUse', { ...call, tool_response: { stdout } });
}

function largestBlob(repo) {
  const format = '--batch-check=%(objecttype) %(objectsize)';
  const sizes = repo.git('cat-file', '--batch-all-objects', format).match(/(?<=^blob )\d+/gm);
  return sizes.reduce((largest, size) => Math.max(largest, Number(size)), 0);
}

/** Runs backstory, and returns the most memory that it held. */
function peakBytes(repo, args, input) {
  const probe = join(repo.world.root, 'probe.cjs');
  writeFileSync(probe, "process.on('exit', () => console.error(process.resourceUsage().maxRSS));");
  // A process starts with its parent's peak, so a shell stands between it and this large one.
  const { status, stderr } = repo
    .withEnv({ NODE_OPTIONS: `--require ${probe}` })
    .exec('sh', ['-c', 'backstory "$@"; exit $?', 'sh', ...args], input);
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringMatching(/^\d+\n$/) });
  return Number(stderr) * 1024;
}

test('1,000 concurrent hooks and flushes, some killed, store each event once', async () => {
  const repo = new World().repo();
  const fate = fc.record({ flush: fc.nat(9), kill: fc.nat(4), after: fc.nat(400) });
  const plan = [...fc.sample(fc.noBias(fate), { seed: 7, numRuns: 1000 }).entries()];
  const acknowledged = [];
  let killed = 0;

  const runOrKill = async (args, input, killAfter) => {
    const running = repo.start('backstory', args, input);
    if (killAfter !== undefined) void sleep(killAfter).then(() => running.child.kill('SIGKILL'));
    const { status } = await running;
    if (status === null) killed++;
    return status;
  };
  const worker = async () => {
    for (let step = plan.shift(); step; step = plan.shift()) {
      const [number, { flush, kill, after }] = step;
      const payload = commandPayload(repo, `s${number % 3}`, `call${number}`);
      const killAfter = kill === 0 ? after / 4 : undefined;
      if ((await runOrKill(['log', 'PostToolUse'], payload, killAfter)) === 0) {
        acknowledged.push(`call${number}`);
      }
      if (flush === 0) await runOrKill(['flush'], '', kill < 3 ? 200 + 2 * after : undefined);
    }
  };
  await Promise.all(Array.from({ length: 6 }, worker));
  await repo.world.settle();

  const { stdout, stderr } = repo.try('export');
  const stored = JSON.parse(stdout)
    .sessions.flatMap(({ events }) => events)
    .filter(({ kind }) => kind === 'command')
    .map(({ id }) => id);
  expect(stderr).toBe('');
  expect(killed).toBeGreaterThan(20);
  expect(new Set(stored).size).toBe(stored.length);
  expect(acknowledged.filter((id) => !stored.includes(id))).toEqual([]);
  expect(readdirSync(join(repo.path, '.git')).filter((name) => /crash/.test(name))).toEqual([]);
  repo.expectSound();
}, 600_000);

test("a lock that a killed git left on a session's ref does not block it", async () => {
  const repo = new World().repo();
  const session = new ClaudeSession(repo, 's1').turn('One');
  await repo.world.settle();
  repo.write({ '.git/refs/backstory/sessions/claude-code/s1.lock': '' });
  repo.write({ '.git/refs/backstory/meta/index.lock': '' });
  session.turn('Two');
  await repo.world.settle();
  expect(repo.json('list')).toMatchObject([{ turns: 2 }]);
});

test('200 MB of tool output takes bounded memory and makes no large blob', () => {
  const repo = new World().repo();
  const output = `${'a line of build output\n'.repeat(8_700_000)}the last line`;
  const payload = commandPayload(repo, 's1', 'big', output);
  expect(peakBytes(repo, ['log', 'PostToolUse'], payload)).toBeLessThan(150 * MEGABYTE);
  expect(peakBytes(repo, ['flush'])).toBeLessThan(200 * MEGABYTE);
  expect(repo.events('s1').find(({ id }) => id === 'big').command).toBe('run big');
  expect(largestBlob(repo)).toBeLessThan(MEGABYTE);
});

test('a 300 MB transcript is imported in under 300 MB', () => {
  const repo = new World().repo();
  const session = new ClaudeSession(repo, 's1', { hooks: false });
  const text = 'const total = items.reduce((sum, item) => sum + item.price, 0);\n'.repeat(1200);
  let turns = 0;
  do {
    session.prompt(`Step ${++turns}`).read('a.js', text).write('b.js', text).reply('Done.');
  } while (statSync(session.path).size < 300 * MEGABYTE);

  expect(peakBytes(repo, ['import'])).toBeLessThan(300 * MEGABYTE);
  expect(repo.json('list')).toMatchObject([{ turns }]);
  expect(largestBlob(repo)).toBeLessThanOrEqual(MEGABYTE);
});

test('65,000 touched paths make no large blob or tree, and each can be queried', () => {
  const repo = new World().repo();
  const session = new ClaudeSession(repo, 's1', { hooks: false }).prompt('Generate the client');
  for (let number = 0; number < 65_000; number++) session.write(`gen/f${number}.js`, 'x\n');
  repo.run('import');

  expect(repo.json('query', '--file', 'gen/f64999.js')).toHaveLength(1);
  expect(repo.json('query', '--file', 'gen/absent.js')).toHaveLength(0);
  expect(repo.json('view', 's1').changes.summary).toEqual({ source: 65_000 });
  expect(largestBlob(repo)).toBeLessThanOrEqual(MEGABYTE);
  repo.expectSound();
});
