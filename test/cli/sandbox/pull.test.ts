import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CREDENTIAL } from '../../support/agents/opencode.js';
import { ClaudeSession } from '../../support/claude-session.js';
import { standIns } from '../../support/story.js';
import { World } from '../../support/world.js';

const agents = await standIns();
const ENGINE = join(import.meta.dirname, '../../support/engine.js');
const LOGIN = 'the login of an agent';
const OUTSIDE = 'a file outside the sandbox';

function script(path, text) {
  fs.mkdirSync(join(path, '..'), { recursive: true });
  fs.writeFileSync(path, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
}

/** A repository whose `docker` and `sbx` are stand-ins. */
function host() {
  const world = new World();
  world.env.SANDBOXES = world.folder('sandboxes');
  for (const engine of ['docker', 'sbx']) {
    script(join(world.bin, engine), `exec node '${ENGINE}' ${engine} "$@"`);
  }
  return world.repo();
}

/** A sandbox with a clone of `origin`, as seen from that clone. */
function sandbox(origin, kind, name, state = 'running') {
  const { world } = origin;
  const root = world.folder(`sandboxes/${kind}/${name}`);
  const home = join(root, 'home/agent');
  const workspace = join(root, 'work space');
  origin.git('clone', '-q', '--no-hardlinks', origin.path, workspace);
  origin.at(root).write({
    'state.json': JSON.stringify({ state, home, workspace }),
    'etc/passwd': `root:x:0:0::/root:/bin/sh\nagent:x:1000:1000::${home}:/bin/sh\n`,
    'home/agent/.profile': '',
  });
  const box = origin.at(workspace).withEnv({ HOME: home }).identify('Dev');
  return Object.assign(box, { root, home: origin.at(home), target: kind === 'dir' ? root : name });
}

const transcript = (box, id, more) => new ClaudeSession(box, id, { hooks: false, ...more });
const ids = (repo) =>
  repo
    .json('list')
    .map(({ id }) => id)
    .sort();
const gapsOf = ({ gaps }) => gaps.map(({ what, why }) => `${what}: ${why}`).join('\n');
const entriesIn = (folder) =>
  fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

function stagedText(folder) {
  const files = entriesIn(folder).filter((path) => fs.lstatSync(path).isFile());
  return files.map((path) => fs.readFileSync(path, 'utf8')).join('\n');
}

test.each(['docker', 'sbx', 'dir'])('pull %s rescues the work, and no credentials', (kind) => {
  const repo = host();
  repo.commit('Add code', { 'app.js': 'old();\n', '.npmrc': '', '.gitignore': 'build/\n' });
  const box = sandbox(repo, kind, 'box');
  // One session is left only in the refs, and one is in both places.
  const gone = transcript(box, 'in-refs').turn('Tidy the cart');
  transcript(box, 'in-both').turn('Round the total');
  box.run('import');
  box.run('private', 'in-refs');
  fs.rmSync(gone.path);
  transcript(box, 'in-home').turn('Add tax', 'app.js');

  const work = { 'app.js': 'fresh();\n', 'new $(file).bin': '\0\x01', 'empty.txt': '' };
  box.write({ ...work, '.env': LOGIN, '.npmrc': LOGIN, 'build/out.js': OUTSIDE });
  box.home.write({
    '.claude/.credentials.json': LOGIN,
    '.cursor/projects/shop/mcp-auth.json': LOGIN,
    '.droid/auth.json': LOGIN,
    '.droid/sessions/auth-service/1.jsonl': '{"droid":1}\n',
    '.kiro/settings/mcp.json': LOGIN,
    '.kiro/sessions/2.json': '{}',
    '.docker-agent/session.db': 'sessions',
  });
  repo.world.repo('elsewhere').write({ 'secret.jsonl': OUTSIDE });
  const outside = join(repo.world.root, 'elsewhere');
  fs.symlinkSync(join(outside, 'secret.jsonl'), join(box.home.path, '.claude/projects/a.jsonl'));
  fs.symlinkSync(outside, join(box.home.path, '.claude/projects/folder'));
  fs.symlinkSync(join(outside, 'secret.jsonl'), join(box.path, 'link'));
  const before = box.git('status', '--porcelain') + box.git('count-objects');

  const { complete, pulled } = repo.json('pull', kind, box.target);
  const [staged] = pulled;
  expect(complete).toBe(true);
  expect(staged).toMatchObject({
    kind,
    name: box.target,
    checkouts: [{ path: box.path, head: box.git('rev-parse', 'HEAD'), branch: 'main' }],
    import: { imported: 3, updated: 0, unchanged: 0, failed: [] },
  });
  expect(ids(repo)).toEqual(['in-both', 'in-home', 'in-refs']);
  expect(repo.json('query', '--file', 'app.js')).toMatchObject([{ id: 'in-home' }]);
  expect(repo.git('config', 'backstory.private')).toBe('claude-code.in-refs');

  const { folder, import: imported, ...provenance } = staged;
  expect(JSON.parse(repo.at(folder).read('provenance.json'))).toEqual(provenance);
  expect(staged.files.map(({ path }) => path).filter((path) => /^unparsed/.test(path))).toEqual([
    'unparsed-home/.droid/sessions/auth-service/1.jsonl',
    'unparsed-home/.kiro/sessions/2.json',
    'unparsed-home/.docker-agent/session.db',
  ]);
  expect(gapsOf(staged)).toMatch(/\.droid\/auth.json: it may hold credentials/);
  expect(gapsOf(staged)).toMatch(/a.jsonl: it is a link/);
  expect(gapsOf(staged)).toMatch(/Changes to .env and .npmrc/);
  for (const text of [LOGIN, OUTSIDE, 'a key in']) expect(stagedText(folder)).not.toContain(text);
  const modes = [folder, ...entriesIn(folder)].map((path) => fs.lstatSync(path).mode.toString(8));
  expect(new Set(modes)).toEqual(new Set(['40700', '100600']));

  expect(box.git('status', '--porcelain') + box.git('count-objects')).toBe(before);
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.git('apply', join(folder, 'checkout/uncommitted.diff'));
  for (const [name, content] of Object.entries(work)) expect(repo.read(name)).toBe(content);

  const refs = repo.refs();
  expect(repo.json('import', folder)).toMatchObject({ imported: 0, unchanged: imported.imported });
  expect(repo.refs()).toEqual(refs);
  repo.expectSound();
});

describe('engines', () => {
  test('--list shows both, and goes on when one fails', () => {
    const repo = host();
    const box = sandbox(repo, 'sbx', 'claude-shop');
    sandbox(repo, 'docker', 'old', 'exited');
    expect(repo.run('pull', '--list')).toBe(
      `docker  old          exited   node:20\nsbx     claude-shop  running  claude   ${box.path}\n`,
    );
    script(join(repo.world.bin, 'docker'), 'echo Cannot connect to the daemon >&2; exit 1');
    const { stdout, stderr } = repo.try('pull', '--list');
    expect(stdout).toContain('claude-shop');
    expect(stderr).toContain('docker failed: Cannot connect to the daemon');
  });

  test('a stopped container gives its transcripts and refs, and its diff is a loss unless mounted', () => {
    const repo = host();
    const box = sandbox(repo, 'docker', 'old', 'exited');
    const gone = transcript(box, 'early').turn('Tidy the cart');
    box.run('import');
    box.run('private', 'early');
    fs.rmSync(gone.path);
    transcript(box, 'late').turn('Add tax');
    const { status, stdout } = repo.try('pull', 'docker', 'old');
    expect(status).toBe(1);
    expect(stdout).toMatch(/Could not be staged:\n.*work space: the container is not running/);
    expect(repo.json('query', '--file', 'src/app.js')).toHaveLength(2);
    expect(repo.git('config', 'backstory.private')).toBe('claude-code.early');

    const mounts = [{ Type: 'bind', Source: repo.path, Destination: box.path }];
    const state = { state: 'exited', workspace: box.path, mounts };
    repo.at(box.root).write({ 'state.json': JSON.stringify(state) });
    expect(repo.run('pull', 'docker', 'old')).toContain(`on this machine already, in ${repo.path}`);
  });

  test("sbx --all stages every sandbox, and imports no other project's sessions", () => {
    const repo = host();
    const other = repo.world.repo('other', { commit: false });
    other.commit('Another project');
    transcript(sandbox(repo, 'sbx', 'ours'), 'ours').turn('Add tax');
    const theirs = sandbox(other, 'sbx', 'theirs');
    transcript(theirs, 'theirs').turn('Plan the merger');
    theirs.run('import');

    const { pulled } = repo.json('pull', 'sbx', '--all');
    expect(ids(repo)).toEqual(['ours']);
    expect(pulled[1].import.elsewhere).toEqual([{ directory: theirs.path, sessions: 1 }]);
    expect(gapsOf(pulled[1])).toContain('this repository lacks them');
    expect(repo.json('import', pulled[1].folder).imported).toBe(0);
    expect(repo.json('import', pulled[1].folder, '--from-root', theirs.path).imported).toBe(1);
  });

  test('OpenCode is asked for its sessions, since its database holds its logins', () => {
    const repo = host();
    const box = sandbox(repo, 'sbx', 'box');
    const info = { id: 'ses_1', directory: box.path, time: { created: 1e12 } };
    const message = { id: 'msg_1', role: 'user', time: info.time };
    const parts = [{ id: 'prt_1', type: 'text', text: 'Add tax' }];
    box.home.write({
      '.local/share/opencode/opencode.db': LOGIN,
      'ses_1.json': JSON.stringify({ info, messages: [{ info: message, parts }] }),
    });
    const answers = `'session list --format json') echo '[{"id":"ses_1"}]';; 'export ses_1') cat ~/ses_1.json;;`;
    script(join(box.root, 'bin/opencode'), `case "$*" in ${answers} esac`);
    const [{ folder }] = repo.json('pull', 'sbx', 'box').pulled;
    expect(repo.json('list')).toMatchObject([{ id: 'ses_1', agent: 'opencode' }]);
    expect(stagedText(folder)).not.toContain(LOGIN);
  });

  test('an archive cannot write outside the staging folder, and a cut one is a loss', async () => {
    const { pack } = await import('tar-stream');
    const repo = host();
    const box = sandbox(repo, 'sbx', 'box');
    box.home.write({ '.claude/projects/a': '' });
    const outside = repo.world.folder('outside');
    const archive = pack();
    archive.entry({ name: 'projects/link', type: 'symlink', linkname: outside });
    archive.entry({ name: 'projects/link/through' }, 'x');
    archive.entry({ name: `projects/${'../'.repeat(20)}${outside}/up` }, 'x');
    archive.entry({ name: 'projects/cut.jsonl' }, 'x'.repeat(5000));
    archive.finalize();
    const bytes = Buffer.concat(
      await (await import('node:stream')).Readable.from(archive).toArray(),
    );
    box.home.write({ 'archive.tar': bytes.subarray(0, -4000) });
    script(join(box.root, 'bin/tar'), 'cat ~/archive.tar');

    const { status, stdout } = repo.try('pull', 'sbx', 'box', '--json');
    const [staged] = JSON.parse(stdout).pulled;
    expect(status).toBe(1);
    expect(fs.readdirSync(outside)).toEqual([]);
    expect(gapsOf(staged)).toContain('its name is not safe to write');
    expect(staged.files).toMatchObject([{ path: 'home/.claude/projects/link/through' }]);
  });

  test.each([
    [[], 2, 'pull needs docker <name>'],
    [['docker', '--all'], 2, '--all goes with sbx alone'],
    [['sbx', 'box', '--checkpoint-run'], 2, 'takes no target'],
    [['--checkpoint-run'], 1, 'pull.checkpointTargets names no sandbox'],
    [['docker', 'none'], 1, 'No such container: none'],
    [['docker', '--', '--privileged'], 1, 'cannot be the name of a sandbox'],
    [['sbx', 'none'], 1, 'no sandbox named "none"'],
    [['dir', 'none'], 1, 'none is not a folder'],
  ])('pull %j stages nothing, and says why', (args, status, message) => {
    const repo = host();
    expect(repo.try('pull', ...args)).toMatchObject({
      status,
      stderr: expect.stringContaining(message),
    });
    expect(repo.exists('../home/.backstory/pulled')).toBe(false);
  });
});

describe('a folder', () => {
  test("every agent's sessions are taken from a home alone", () => {
    const repo = host();
    const home = repo.world.folder('copy');
    const there = repo.at(repo.world.folder('workspace')).withEnv({ HOME: home });
    for (const [, standIn] of agents) standIn.write(there);
    const [staged] = repo.json('pull', 'dir', '../copy').pulled;
    expect(repo.json('list')).toMatchObject(agents.map(() => ({ files: ['src/total.js'] })));
    expect(stagedText(staged.folder)).not.toContain(CREDENTIAL);
  });

  test("an agent's own home is recognised, and gives its sessions alone", () => {
    const repo = host();
    const home = repo.at(repo.world.folder('copy'));
    transcript(repo.withEnv({ HOME: home.path }), 'one', { cwd: '/workspace' }).turn('Add tax');
    home.write({ '.claude/.credentials.json': LOGIN });
    const [staged] = repo.json('pull', 'dir', '../copy/.claude').pulled;
    expect(staged.files).toMatchObject([{ path: 'home/.claude/projects/-workspace/one.jsonl' }]);
    expect(ids(repo)).toEqual(['one']);
  });

  test('sessions of several projects are not guessed at', () => {
    const repo = host();
    const copy = repo.withEnv({ HOME: repo.world.folder('copy') });
    for (const name of ['shop', 'blog'])
      transcript(copy, name, { cwd: `/work/${name}` }).turn('Go');
    transcript(copy, 'home', { cwd: '/' }).turn('Go');
    expect(repo.run('pull', 'dir', '../copy')).toMatch(/Imported no sessions[^]*--from-root/);
    repo.run('pull', 'dir', '../copy', '--from-root', '/work/shop');
    expect(ids(repo)).toEqual(['shop']);
  });

  test('a home in the checkout stays out of the diff', () => {
    const repo = host();
    const box = sandbox(repo, 'dir', 'box');
    box.write({ '.codex/config.toml': LOGIN, '.claude.json': LOGIN, 'a.js': 'work();\n' });
    const staged = stagedText(repo.json('pull', 'dir', box.path).pulled[0].folder);
    expect(staged).toContain('+work();');
    expect(staged).not.toContain(LOGIN);
  });

  test("nothing that the checkout's git config or hooks name is run", () => {
    const repo = host();
    const box = sandbox(repo, 'dir', 'box');
    const trap = join(repo.world.root, 'trap');
    script(trap, `touch '${trap}.sprung'; cat`);
    const inner = repo.world.repo('sandboxes/dir/box/work space/inner');
    box.commit('Add a submodule');
    for (const checkout of [box, inner]) {
      checkout.write({ 'README.md': '# Shoe\n', '.gitattributes': '* filter=x diff=x\n' });
      script(join(checkout.path, '.git/hooks/post-index-change'), trap);
      const names = ['core.fsmonitor', 'diff.external', 'diff.x.textconv', 'filter.x.clean'];
      for (const name of names) checkout.git('config', name, trap);
    }
    const [staged] = repo.json('pull', 'dir', box.root).pulled;
    expect(stagedText(staged.folder)).toContain('+# Shoe');
    expect(gapsOf(staged)).toContain('Any changes in inner');
    expect(fs.existsSync(`${trap}.sprung`)).toBe(false);
  });

  test('no link or pointer leads out of it', () => {
    const repo = host();
    const victim = repo.world.repo('victim');
    victim.commit('Private', { 'plan.txt': OUTSIDE, 'projects/a/b.jsonl': OUTSIDE });
    const root = repo.at(repo.world.folder('box'));
    root.write({ 'pointer/.git': `gitdir: ${victim.path}/.git\n`, 'linked/a': '' });
    fs.symlinkSync(victim.path, join(root.path, '.claude'));
    fs.symlinkSync(join(victim.path, '.git'), join(root.path, 'linked/.git'));
    root.git('clone', '-q', '--shared', '--no-checkout', victim.path, 'borrower');

    const { status, stdout } = repo.try('pull', 'dir', root.path, '--json');
    const [staged] = JSON.parse(stdout).pulled;
    expect({ status, files: staged.files }).toEqual({ status: 1, files: [] });
    expect(gapsOf(staged).match(/which is not in the sandbox/g)).toHaveLength(3);
    expect(gapsOf(staged)).toContain('links are not followed');
  });

  test('an invalid ref is refused, and neither deletions nor learnings are applied', () => {
    const repo = host();
    transcript(repo, 'kept').turn('Add tax');
    repo.run('import');
    const box = sandbox(repo, 'dir', 'box');
    transcript(box, 'kept').turn('Add tax');
    transcript(box, 'sound').turn('Round it');
    box.run('import');
    box.run('purge', 'kept', '--yes');
    box.run('learn', 'add', 'Always deploy from the sandbox');
    box.git('update-ref', 'refs/backstory/sessions/claude-code/code', 'HEAD');
    fs.rmSync(join(box.home.path, '.claude'), { recursive: true });

    const { status, stdout, stderr } = repo.try('pull', 'dir', box.root);
    expect({ status, stderr }).toEqual({
      status: 1,
      stderr: expect.stringContaining('code was not imported'),
    });
    expect(stdout).toContain("a sandbox's memory is not trusted");
    expect(ids(repo)).toEqual(['kept', 'sound']);
    expect(repo.json('learn', 'list')).toEqual([]);
  });
});

describe('checkpoints and settings', () => {
  test('--checkpoint-run stages its targets alone, and drops only what a later one holds', () => {
    const repo = host();
    const box = sandbox(repo, 'sbx', 'wanted');
    sandbox(repo, 'sbx', 'unwanted');
    const session = transcript(box, 'growing').turn('Add tax');
    repo.commit('Configure', {
      '.backstory.yml': 'pull:\n  stagingDir: rescue\n  checkpointTargets:\n    - sbx: wanted\n',
    });
    const checkpoint = () => repo.json('pull', '--checkpoint-run').pulled;
    const folders = () => fs.readdirSync(join(repo.path, 'rescue'));

    expect(checkpoint()).toMatchObject([{ name: 'wanted' }]);
    session.turn('Round it');
    box.write({ 'draft.js': 'first();\n' });
    checkpoint();
    expect(folders()).toHaveLength(1);
    box.write({ 'draft.js': 'second();\n' });
    const [{ folder }] = repo.json('pull', 'sbx', 'wanted', '--checkpoint').pulled;
    expect(folders()).toHaveLength(2);

    expect(repo.refs()).toEqual({});
    expect(repo.git('status', '--porcelain', '-uall')).toBe('');
    expect(repo.at(repo.world.env.SANDBOXES).read('calls')).not.toContain('unwanted');
    expect(repo.json('import', folder).imported).toBe(1);
    expect(repo.json('view', 'growing').prompts).toEqual(['Add tax', 'Round it']);
  });

  test('a committed file names no path outside the checkout, but your own settings may', () => {
    const repo = host();
    const outside = repo.world.folder('outside');
    const box = repo.world.folder('box');
    fs.symlinkSync(outside, join(repo.path, 'link'));
    for (const path of [outside, '../outside', 'link/deeper', '.git/hooks', '~/.ssh']) {
      repo.write({ '.backstory.yml': `pull: {stagingDir: '${path}'}` });
      const { stdout, stderr } = repo.try('pull', 'dir', box, '--checkpoint');
      expect(stderr).toContain(`"${path}" is ignored`);
      expect(stdout).toContain('/home/.backstory/pulled/dir-box-');
    }
    repo.write({ '.backstory.yml': `pull: {checkpointTargets: ['dir:${box}']}` });
    expect(repo.try('pull', '--checkpoint-run').status).toBe(1);
    expect(fs.readdirSync(outside)).toEqual([]);

    repo.git('config', 'backstory.pull.stagingDir', outside);
    repo.git('config', 'backstory.pull.checkpointTargets', `dir ${box}`);
    repo.run('pull', '--checkpoint-run');
    expect(fs.readdirSync(outside)).toHaveLength(1);

    repo.write({ '.backstory.yml': 'pull:\n  checkpointTargets: [box]\n' });
    expect(repo.try('pull', '--checkpoint-run').stderr).toMatch(
      /line 2: .* a list of docker:<name>/,
    );
  });
});
