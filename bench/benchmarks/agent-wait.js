// What the real Claude Code waits for a tool call: from one request to its model to the next.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { call, say, ScriptedModel } from '../../test/agents/support/anthropic-model.js';
import { QUIET_CLAUDE } from '../../test/agents/support/claude-variables.js';
import { runOffline } from '../../test/agents/support/offline.js';
import { PROJECT } from '../../test/support/scratch.js';
import { median } from '../measure.js';
import { printTable, verdict } from '../report.js';

const CLAUDE = join(PROJECT, '.agents', 'claude-code', 'node_modules', '.bin', 'claude');
const SETTINGS = '.claude/settings.json';
const CALLS_OF_A_KIND = 8;
/** A model takes a while to answer, in which a hook that is not awaited ends. */
const MODEL_MS = 100;

const RELEASED = 'as first released';
const numbers = [...Array(CALLS_OF_A_KIND).keys()];
const KINDS = {
  Read: (file_path) => call('Read', { file_path }),
  Bash: (path) => call('Bash', { command: `wc -l ${path}` }),
  Edit: (file_path) => call('Edit', { file_path, old_string: 'before', new_string: 'after' }),
};

/** Each makes its hooks from those that `init` writes. All run this build. */
const LAYOUTS = {
  'no hooks': () => ({}),
  [RELEASED]: (hooks) =>
    Object.fromEntries(Object.keys(hooks).map((event) => [event, [releasedGroup(event)]])),
  'as init writes them': (hooks) => hooks,
};

function releasedGroup(event) {
  const command = `command -v backstory >/dev/null 2>&1 && backstory log ${event} || cat >/dev/null`;
  const matcher = event === 'PreToolUse' ? 'Bash|Edit|MultiEdit|Write|NotebookEdit' : undefined;
  return { matcher, hooks: [{ type: 'command', command, timeout: 10 }] };
}

export default async function agentWait(scratch, { rounds = 5 }) {
  if (!existsSync(CLAUDE)) {
    console.log('\nagent-wait is skipped: "npm run test:agents" installs Claude Code in .agents/.');
    return;
  }
  const repo = scratch.repo('agent-wait');
  repo.write(Object.fromEntries(numbers.map((number) => [`src/${number}.js`, 'before();\n'])));
  repo.write({ '.gitignore': 'dist/\n', 'CLAUDE.md': '' });
  repo.backstory('init');
  repo.backstory('learn', 'add', 'Nobody deploys from a laptop', '--deny-command', 'sh deploy.sh');
  repo.git('add', '-A');
  repo.git('commit', '-q', '-m', 'Start');
  const { hooks } = JSON.parse(repo.read(SETTINGS));

  const names = Object.keys(LAYOUTS);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const turn of names.keys()) {
      const name = names[(round + turn) % names.length];
      repo.git('checkout', '-q', '--', '.');
      repo.write({ [SETTINGS]: JSON.stringify({ hooks: LAYOUTS[name](hooks) }) });
      samples[name].push(...(await timeCalls(scratch, repo)));
    }
  }
  // A hook succeeds whatever happens, so only the store shows that it did its work.
  const sessions = repo.git('for-each-ref', 'refs/backstory/sessions').trim().split('\n');
  assert.equal(sessions.length, rounds * (names.length - 1));
  printWaits(samples);
}

async function timeCalls(scratch, repo) {
  const calls = Object.entries(KINDS).flatMap(([kind, make]) =>
    numbers.map((number) => ({ kind, reply: make(join(repo.path, 'src', `${number}.js`)) })),
  );
  const model = new ScriptedModel([...calls.map(({ reply }) => reply), say('Done.')]);
  const times = [];
  const answer = (request, response) => {
    if (request.body?.tools?.length > 0) times.push(performance.now());
    setTimeout(model.answer, MODEL_MS, request, response);
  };
  const env = { ...repo.env, ...QUIET_CLAUDE, TMPDIR: scratch.folder('tmp') };
  const start = (program, args) => {
    const running = promisify(execFile)(program, args, { cwd: repo.path, env });
    running.child.stdin.end();
    return running;
  };
  const allowed = ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,Read'];
  await runOffline({ world: scratch, start }, [CLAUDE, '-p', 'Tidy up', ...allowed], {
    urlVariable: 'ANTHROPIC_BASE_URL',
    answer,
  });
  await scratch.settle();
  assert.equal(times.length, calls.length + 1);
  assert.equal(repo.read(`src/${numbers.at(-1)}.js`), 'after();\n');
  return calls.map(({ kind }, at) => ({ kind, ms: times[at + 1] - times[at] - MODEL_MS }));
}

function printWaits(samples) {
  const kinds = Object.keys(KINDS);
  const mediansOf = (name) =>
    kinds.map((kind) =>
      median(samples[name].flatMap((each) => (each.kind === kind ? each.ms : []))),
    );
  const [bare, ...hooked] = Object.keys(samples);
  const waitsOf = (name) => mediansOf(name).map((ms, position) => ms - mediansOf(bare)[position]);
  const total = (name) => waitsOf(name).reduce((sum, ms) => sum + ms);
  const share = (name) => total(name) / total(RELEASED);
  printTable('What Claude Code waits for a tool call, beyond the call itself', [
    ['', ...kinds, 'ratio'],
    [`(the call, with ${bare})`, ...mediansOf(bare).map((ms) => `${ms.toFixed(0)} ms`)],
    ...hooked.map((name) => [
      name,
      ...waitsOf(name).map((ms) => `${ms.toFixed(0)} ms`),
      `${share(name).toFixed(2)}x`,
      name === hooked.at(-1) ? verdict('at most a third', share(name) <= 1 / 3) : '',
    ]),
  ]);
}
