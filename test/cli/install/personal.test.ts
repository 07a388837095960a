import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Repository } from '../../../src/git/repository.js';
import { setUpThisClone } from '../../../src/install/this-clone.js';
import { withOnly } from '../../support/bare-path.js';
import { onRelease } from '../../support/released.js';
import { World } from '../../support/world.js';

const ALL = ['claude-code', 'codex', 'copilot', 'cursor', 'gemini-cli', 'opencode', 'pi'];
const flagsFor = (agents) => agents.flatMap((name) => ['--agent', name]);

/** Whether a prompt that reaches the agent's personal hook in that folder is taken. */
function isRecorded(place, file, event) {
  const { hooks } = JSON.parse(place.at(place.world.home).read(file));
  const id = crypto.randomUUID();
  const payload = JSON.stringify({ session_id: id, cwd: place.path, prompt: 'Fix the cart' });
  const answer = place.exec('sh', ['-c', hooks[event][0].hooks[0].command], payload);
  expect(answer).toMatchObject({ status: 0, stderr: '' });
  return place.try('view', id).status === 0;
}
const claudeIsRecorded = (place) => isRecorded(place, '.claude/settings.json', 'UserPromptSubmit');
const geminiIsRecorded = (place) => isRecorded(place, '.gemini/settings.json', 'BeforeAgent');

function filesBelow(folder) {
  const names = fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => !name.startsWith('.backstory'));
  const contentOf = (path) => (fs.statSync(path).isFile() ? fs.readFileSync(path, 'utf8') : null);
  return Object.fromEntries(names.map((name) => [name, contentOf(join(folder, name))]));
}

describe('init --global', () => {
  test('records in every repository but those left out, and is undone to the byte', () => {
    const world = new World();
    const [shop, diary] = ['shop', 'diary'].map((name) => withOnly(world.repo(name), 'backstory'));
    const home = shop.at(world.home);
    home.write({
      '.claude/settings.json': '{\n\t"model": "opus"\n}\n',
      '.codex/config.toml': 'model = "x"\n',
    });
    const before = filesBelow(world.home);
    const hooksFindings = (place) =>
      JSON.parse(place.try('doctor', '--json').stdout).checks.filter(
        ({ name }) => name === 'hooks',
      );

    expect(home.json('init', '--global', '--dry-run').agents.map(({ name }) => name)).toEqual([
      'claude-code',
      'codex',
    ]);
    expect(filesBelow(world.home)).toEqual(before);
    home.run('init', '--global', ...flagsFor(ALL), '--except', '../diary');
    expect([shop, diary, home].map(claudeIsRecorded)).toEqual([true, false, false]);
    expect(shop.git('status', '--porcelain')).toBe('');
    expect(fs.statSync(join(world.home, '.claude.json')).mode & 0o777).toBe(0o600);

    const failures = (place) =>
      hooksFindings(place)
        .filter(({ status }) => status !== 'ok')
        .map(({ message }) => message);
    const skipped = expect.stringContaining('Codex silently skips');
    expect(failures(home)).toEqual([skipped]);
    // Nobody is asked to approve an agent that they lack.
    expect(failures(shop)).toEqual([skipped]);
    expect(failures(diary)).toEqual([expect.stringContaining('You left this repository out')]);

    expect(shop.run('uninstall')).toContain('Left this repository out of init --global.');
    diary.run('init', '--local', '--agent', 'claude-code');
    expect([shop, diary].map(claudeIsRecorded)).toEqual([false, true]);
    home.run('uninstall', '--global');
    expect(filesBelow(world.home)).toEqual(before);
  });

  test('refuses what is for one repository, and changes nothing for a bad file or folder', () => {
    const repo = new World().repo();
    const home = repo.at(repo.world.home);
    home.write({ '.gemini/settings.json': '{"hooks": []}' });
    const before = filesBelow(home.path);
    const errorOf = (...flags) => repo.try('init', ...flags).stderr;
    expect(errorOf('--global', '--local')).toContain('--local is for one repository');
    expect(errorOf('--except', '.')).toContain('--except needs --global');
    expect(errorOf('--global', '--except', home.path)).toContain('is in no repository');
    expect(errorOf('--global', ...flagsFor(ALL))).toContain('"hooks" must be an object');
    expect(filesBelow(home.path)).toEqual(before);
  });
});

describe("a teammate's own setup", () => {
  async function setUp(clone, options) {
    for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
    for (const [name, value] of Object.entries(clone.spawnOptions().env)) vi.stubEnv(name, value);
    onTestFinished(() => vi.unstubAllEnvs());
    const repository = await Repository.open(clone.path);
    return setUpThisClone(repository, options).finally(() => repository.close());
  }

  test('covers subdirectories and worktrees of that clone alone, and changes no tracked file', async () => {
    const world = new World();
    const lead = world.repo('lead').withEnv({ HOME: world.folder('lead-home') });
    lead.run('init', ...flagsFor(['claude-code', 'copilot', 'gemini-cli']));
    lead.commit('Record sessions', { 'src/cart.js': '' });
    const clone = withOnly(world.clone(lead.path, 'bo'), 'backstory');
    clone.git('worktree', 'add', '-q', '../bo-fix');
    for (const name of ['.claude', '.copilot', '.gemini', '.cursor']) world.folder(`home/${name}`);
    const before = filesBelow(world.home);

    await setUp(clone, { dryRun: true });
    expect([filesBelow(world.home), clone.exists('.git/backstory')]).toEqual([before, false]);
    const filesOf = ({ agents }) =>
      Object.fromEntries(
        agents.map(({ name, files: [file] }) => [
          name,
          `${file.action} ${file.path.replace(world.home, '~')}`,
        ]),
      );
    expect(filesOf(await setUp(clone))).toEqual({
      'claude-code': 'created .claude/settings.local.json',
      copilot: 'unchanged .github/hooks/backstory.json',
      cursor: 'created ~/.cursor/hooks.json',
      'gemini-cli': 'created ~/.gemini/settings.json',
    });
    const again = await setUp(clone);
    expect(
      [...again.agents.flatMap(({ files }) => files), ...again.mcp.map(({ file }) => file)].map(
        ({ action }) => action,
      ),
    ).toEqual(Array(8).fill('unchanged'));
    expect([again.warnings, clone.git('status', '--porcelain')]).toEqual([[], '']);

    const other = world.repo('other');
    const places = [clone.at('src'), clone.at('../bo-fix'), other];
    expect(places.map(geminiIsRecorded)).toEqual([true, true, false]);
    other.run('init', '--global', '--agent', 'gemini-cli');
    await setUp(clone);
    expect(geminiIsRecorded(other)).toBe(true);
    expect(other.run('uninstall', '--global')).toContain(
      'to the clones that you ran init or join in',
    );
    expect([clone, other].map(geminiIsRecorded)).toEqual([true, false]);

    clone.run('uninstall');
    expect(filesBelow(world.home)).toEqual(before);
  });

  test("updates the release's committed hooks, also of agents that this person lacks", async (context) => {
    const repo = new World().repo();
    onRelease(repo, context).run('init', ...flagsFor(['claude-code', 'codex']));
    repo.commit('Record sessions');
    expect(await setUp(repo, { agents: ['claude-code'] })).toMatchObject({
      updatedHooks: ['.claude/settings.json', '.codex/hooks.json'],
      formerServers: [
        { path: '.mcp.json', action: 'removed' },
        { path: '.codex/config.toml', action: 'removed' },
      ],
      warnings: [expect.stringContaining('must trust its hooks again')],
    });
    expect(repo.git('status', '--porcelain').split('\n')).toHaveLength(4);
  });
});
