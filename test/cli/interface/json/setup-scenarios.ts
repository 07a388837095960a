import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ClaudeSession } from '../../../support/claude-session.js';
import { tinyModel } from '../../../support/models.js';
import { imported, openTurn, Team, writeScript } from '../../../support/team.js';
import { World } from '../../../support/world.js';
import { staged } from './stage.js';

const ENGINE = join(import.meta.dirname, '../../../support/engine.js');
const PAST = { hooks: false, start: '2026-01-05T10:00Z' };

export function settingUpAndLeaving(see) {
  const repo = staged(new Team().member('dev'));
  repo.write({ '.backstory.yml': 'colour: red\n' });
  see(repo, 'init', '--agent', 'claude-code', '--agent', 'codex', '--local', '--dry-run');
  const extras = ['--instructions', '--fetch-with-git', '--ci', 'github'];
  repo.write({ 'backstory.tgz': gzipSync('A packed program'), 'AGENTS.md': '# Notes\n' });
  see(repo, 'init', '--agent', 'claude-code', ...extras, '--install-from', 'backstory.tgz');
  see(repo, 'doctor');
  see(repo, 'check', '--skip', 'agents');
  auditSettings(see, repo);
  see(repo, 'completion', 'bash');
  see(repo, 'complete', 'lea');
  repo.commit('Record sessions');
  repo.write({ '.claude/settings.local.json': '{ not JSON' });
  see(repo, 'uninstall');
}

function auditSettings(see, repo) {
  const policy = repo.at(repo.world.folder('policy'));
  const settings = (region, isEnabled) => ({
    permissions: { allow: ['Bash(*)'], defaultMode: isEnabled ? 'plan' : 'acceptEdits' },
    env: { REGION: region },
    enabledPlugins: { 'lint@shop': isEnabled },
  });
  const mcpServers = {
    database: { command: 'node', args: ['server.js'], env: { DATABASE: 'shop' } },
    docs: { type: 'http', url: 'http://127.0.0.1/mcp', headers: { Accept: 'text/plain' } },
  };
  policy.write({ 'managed-settings.json': JSON.stringify(settings('eu', true)) });
  repo.at(repo.env.HOME).write({
    '.claude/settings.json': JSON.stringify(settings('us', false)),
    '.claude.json': JSON.stringify({ mcpServers }),
  });
  see(repo, 'audit', '--managed-dir', policy.path);
}

export function installingAModel(see) {
  const repo = staged(new World().repo());
  see(repo, 'embeddings install', tinyModel(repo.world));
  imported(repo, 'earlier', 'Why does the invoice export crash on empty carts?');
  see(repo, 'recall', 'The invoice export crashes on an empty cart');
  see(repo, 'embeddings off');
  see(repo, 'embeddings off');
}

export function recordingWithTrouble(see) {
  const repo = staged(new World().repo());
  repo.write({ '.backstory.yml': 'colour: red\n' });
  for (const id of ['fine', 'blocked']) new ClaudeSession(repo, id, PAST).turn('Add tax');
  new ClaudeSession(repo, 'away', { ...PAST, cwd: repo.world.folder('away') }).turn('Add tax');
  for (const id of ['blocked', 'ongoing']) openTurn(repo, id, 'Add a menu');
  repo.git('update-ref', 'refs/backstory/sessions/claude-code/blocked', 'HEAD');
  see(repo, 'flush');
  see(repo, 'import', '--source', join(repo.world.home, '.claude'));
  see(repo, 'reindex');
}

export function pullingFromSandboxes(see) {
  const world = new World();
  const repo = world.repo();
  see(staged(repo), 'pull --list');

  world.env.SANDBOXES = world.folder('sandboxes');
  for (const engine of ['docker', 'sbx']) {
    writeScript(repo.at(world.bin), engine, `exec node '${ENGINE}' ${engine} "$@"`);
  }
  const root = workedSandbox(repo);
  repo.at(world.folder('sandboxes/sbx/idle')).write({
    'state.json': JSON.stringify({ state: 'stopped', workspace: repo.path }),
  });
  see(repo, 'pull --list');
  see(repo, 'pull', 'docker', 'box');
  see(repo, 'pull', 'dir', root);
  see(repo, 'pull', 'docker', 'missing');
}

/** Returns its folder. It has a private session, work that is not committed, and a login. */
function workedSandbox(origin) {
  const root = origin.world.folder('sandboxes/docker/box');
  const [home, workspace] = [join(root, 'home/agent'), join(root, 'shop')];
  const mounts = [{ Type: 'bind', Source: origin.path, Destination: '/mnt/shop' }];
  origin.git('clone', '-q', origin.path, workspace);
  origin.at(root).write({
    'state.json': JSON.stringify({ state: 'running', home, workspace, mounts }),
    'home/agent/.droid/auth.json': '{}',
  });
  const box = origin.at(workspace).withEnv({ HOME: home }).identify('Dev');
  new ClaudeSession(box, 'boxed', PAST).turn('Tidy the cart');
  box.run('import');
  box.run('private', 'boxed');
  box.write({ 'README.md': '# The shop\n' });
  return root;
}
