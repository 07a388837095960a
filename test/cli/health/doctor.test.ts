import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withOnly } from '../../support/bare-path.js';
import { ClaudeSession } from '../../support/claude-session.js';
import { World } from '../../support/world.js';

const SHARED = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';
const DAY_MS = 24 * 60 * 60_000;

function initialised() {
  const repo = new World().repo();
  repo.run('init');
  return repo;
}

/** The checks that are not ok, as `status name: message fix`. */
function complaints(repo) {
  const { status, stdout } = repo.exec(join(repo.world.bin, 'backstory'), ['doctor', '--json']);
  const { ok, checks } = JSON.parse(stdout);
  const hasFailed = checks.some((check) => check.status === 'fail');
  expect({ status, ok }).toEqual({ status: hasFailed ? 1 : 0, ok: !hasFailed });
  return checks
    .filter((check) => check.status !== 'ok')
    .map((check) => `${check.status} ${check.name}: ${check.message} ${check.fix}`);
}

function expectComplaints(repo, ...patterns) {
  expect(complaints(repo)).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
}

test('a healthy repository', () => {
  const repo = initialised();
  new ClaudeSession(repo, 's1').turn('Fix the cart');
  const report = repo.run('doctor').replace(/git [\d.]+/, 'git N.');
  expect(report.replace(/at .* UTC/, 'at TIME')).toMatchInlineSnapshot(`
    "ok  git          git N.
    ok  program      backstory is on PATH.
    ok  hooks        Claude Code has its hooks in .claude/settings.json.
    ok  hooks        Claude Code skips them when started in a subdirectory.
                     To record there too: backstory init --local
    ok  capture      Capture is on.
    ok  config       Valid, with capture: full.
    ok  spool        No events are stuck.
    ok  set-aside    No payloads were set aside.
    ok  last-event   The last event came at TIME.
    ok  transcripts  Every transcript of this repository is recorded.
    ok  refs         1 session stored.
    ok  sharing      Sharing is off.
    "
  `);
});

describe('the set-up', () => {
  test('no hooks, then incomplete ones', () => {
    const repo = new World().repo();
    expectComplaints(repo, /^fail hooks: No hooks .* backstory init$/);
    const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'backstory log Stop' }] }] };
    repo.write({ [LOCAL]: JSON.stringify({ hooks }) });
    expectComplaints(repo, /^warn hooks: .* out of date .* backstory init --local$/);
  });

  test('a file that does not parse, or that the agent ignores', () => {
    const repo = initialised();
    repo.write({ [SHARED]: `\n// Ours\n${repo.read(SHARED)}` });
    expectComplaints(repo, /^fail hooks: Claude Code ignores all of .*: line 2 /);
    repo.write({ [SHARED]: '{\n\n  model\n}' });
    expectComplaints(repo, /^fail hooks: .claude\/settings.json, line 3: /);
  });

  test('hooks that the user switched off, and on again for this clone', () => {
    const repo = initialised();
    repo.at(repo.world.home).write({ [SHARED]: '{"disableAllHooks": true}' });
    expectComplaints(repo, /^fail hooks: .*home\/.claude\/settings.json sets disableAllHooks/);
    repo.write({ [LOCAL]: '{"disableAllHooks": false}' });
    expectComplaints(repo);
  });

  test('no program on PATH, capture off and an old git', () => {
    const repo = initialised();
    expectComplaints(withOnly(repo), /^fail program: .* npm install/);
    expectComplaints(repo.withEnv({ BACKSTORY_CAPTURE: '0' }), /^warn capture: BACKSTORY_CAPTURE/);

    const git = repo.exec('sh', ['-c', 'command -v git']).stdout.trim();
    const oldGit = `#!/bin/sh\ncase "$*" in *" version") echo "git version 2.9.5";; *) exec "${git}" "$@";; esac\n`;
    fs.writeFileSync(join(repo.world.bin, 'git'), oldGit, { mode: 0o755 });
    expectComplaints(repo, /^fail git: git 2.9.5 is too old/);
  });

  test('a broken config holds events back until it is mended', () => {
    const repo = initialised();
    repo.write({ '.backstory.yml': 'capture: some\n' });
    new ClaudeSession(repo, 's1').turn('Fix the cart');
    expectComplaints(
      repo,
      /^fail config: .backstory.yml, line 1: /,
      /^fail spool: 3 events cannot be stored. .backstory.yml, line 1: /,
    );
    repo.write({ '.backstory.yml': 'captur: full\n' });
    expectComplaints(repo, /^warn config: .*"captur" is not a setting/);
    expect(repo.json('list')).toHaveLength(1);
  });
});

describe('what was recorded', () => {
  test('hooks stopped arriving weeks ago', async () => {
    const repo = initialised();
    const then = new Date(Date.now() - 21.5 * DAY_MS);
    const old = new ClaudeSession(repo, 's1', { start: then }).turn('Fix the cart');
    await repo.world.settle();
    for (const path of [old.path, join(repo.path, '.git/backstory/spool')]) {
      fs.utimesSync(path, then, then);
    }
    expectComplaints(repo);

    new ClaudeSession(repo, 's2', { hooks: false }).turn('Add coupons');
    const stopped = /^warn last-event: The last event came 21 days ago, .* 1 session went on /;
    expectComplaints(repo, stopped, /^warn transcripts: 1 session .* backstory import$/);
    expect(complaints(repo)[0]).toContain("not on the agent's own PATH");
    repo.write({ [LOCAL]: '{"disableAllHooks": true}' });
    expect(complaints(repo)[1]).toMatch(/Likely reason: .* sets disableAllHooks/);
  });

  test('sessions from before init are counted, and are no sign of a fault in the hooks', () => {
    const repo = new World().repo();
    new ClaudeSession(repo, 's1', { hooks: false }).turn('Fix the cart');
    new ClaudeSession(repo, 's2', { hooks: false, cwd: join(repo.path, 'web') }).turn('Add a page');
    new ClaudeSession(repo.world.repo('other'), 's3', { hooks: false }).turn('Elsewhere');
    repo.run('init');
    expectComplaints(repo, /^warn transcripts: 2 sessions .*; 1 began in a subdirectory.* --local/);
    repo.run('import');
    expectComplaints(repo);
  });

  test('a payload that was set aside', () => {
    const repo = initialised();
    repo.exec('backstory', ['log', 'Stop'], '{"session_id": ');
    expectComplaints(repo, /^warn set-aside: 1 payload .* not a JSON object.*backstory\/rejected$/);
  });

  test('invalid and newer refs are named, and left as they are', () => {
    const repo = initialised();
    repo.git('update-ref', 'refs/backstory/meta/index', 'HEAD');
    repo.git('update-ref', 'refs/backstory/sessions/claude-code/junk', 'HEAD');
    const newer = repo.commit('Newer', { 'session.json': '{"format": 99}' });
    repo.git('update-ref', 'refs/backstory/sessions/claude-code/next', newer);
    const refs = repo.refs();
    expect(complaints(repo).sort()).toEqual([
      expect.stringMatching(/^warn refs: \S+index does not hold valid .* backstory reindex$/),
      expect.stringMatching(/^warn refs: \S+junk does not hold valid /),
      expect.stringMatching(/^warn refs: \S+next was written in a newer format. Upgrade/),
    ]);
    expect(repo.refs()).toEqual(refs);
  });
});
