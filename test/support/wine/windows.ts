import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { onTestFinished } from 'vitest';
import { needs } from '../programs.js';
import { skipUnlessRequired } from '../skip.js';
import { dist } from '../world.js';

export const onWindows = (path) => `Z:${path.replaceAll('/', '\\')}`;

/** What `npm install --global` writes for a command. */
export const npmShim = (script) =>
  ['@ECHO off', 'SET dp0=%~dp0', 'SET "_prog=node"', `"%_prog%"  "%dp0%\\${script}" %*`, ''].join(
    '\r\n',
  );

/** Windows Node under Wine, with Backstory installed as by npm and git bridged to this machine's. */
export async function startWindows(world, context) {
  const node = process.env.BACKSTORY_TEST_WINDOWS_NODE;
  if (!node) skipUnlessRequired(context, 'BACKSTORY_TEST_WINDOWS_NODE names no node.exe');
  const wine = needs('wine', context);

  const programs = world.folder('programs');
  const bundle = relative(programs, join(dist(), 'backstory.cjs')).replaceAll('/', '\\');
  fs.writeFileSync(join(programs, 'backstory.cmd'), npmShim(bundle));
  fs.writeFileSync(join(programs, 'git.exe'), '');

  // Outside the world, `settle` waits neither for this server nor for Wine's own.
  const server = spawn(process.execPath, [join(import.meta.dirname, 'git-server.js'), world.root], {
    cwd: import.meta.dirname,
    env: world.env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const [port] = await once(server.stdout, 'data');
  const prefix = fs.mkdtempSync(join(tmpdir(), 'backstory-wine-'));
  const env = {
    HOME: world.home,
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    // Otherwise it offers to download .NET and a browser.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
    WINEPATH: [programs, dirname(node)].map(onWindows).join(';'),
    WINE_GIT: onWindows(join(programs, 'git.exe')),
    WINE_GIT_PORT: String(Number(port)),
    NODE_OPTIONS: `--require Z:${join(import.meta.dirname, 'git-bridge.cjs')}`,
    NODE_SKIP_PLATFORM_CHECK: '1',
  };
  const outside = { cwd: prefix, env, stdio: 'ignore' };
  spawnSync('wineserver', ['--persistent'], outside);
  onTestFinished(() => {
    server.stdin.destroy();
    spawnSync('wineserver', ['--kill'], outside);
    fs.rmSync(prefix, { recursive: true, force: true, maxRetries: 5 });
  });
  spawnSync(wine, ['wineboot', '--init'], outside);

  /** Has cmd run a line in a repository. Windows Node cannot use Linux's pipes, so files stand in. */
  function cmd(repo, line, input = '') {
    const folder = fs.mkdtempSync(join(world.folder('calls'), 'call-'));
    const [script, ...files] = ['run.cmd', 'in', 'out', 'err'].map((name) => join(folder, name));
    const [stdin, stdout, stderr] = files.map(onWindows);
    const lines = [
      '@ECHO off',
      `SET USERPROFILE=${onWindows(world.home)}`,
      `SET TEMP=${onWindows(world.folder('temp'))}`,
      `CALL ${line} <${stdin} >${stdout} 2>${stderr}`,
      'EXIT %ERRORLEVEL%',
    ];
    fs.writeFileSync(script, lines.join('\r\n'));
    fs.writeFileSync(files[0], input);
    const options = { cwd: repo.path, env, stdio: 'ignore', timeout: 120_000 };
    const { status } = spawnSync(wine, ['cmd', '/d', '/c', onWindows(script)], options);
    const [, out, err] = files.map((file) => fs.readFileSync(file, 'utf8'));
    return { status, stdout: out, stderr: err };
  }

  function run(repo, line, input) {
    const { status, stdout, stderr } = cmd(repo, line, input);
    if (status !== 0) throw new Error(`${line} exited with ${status}:\n${stderr}${stdout}`);
    return stdout;
  }

  return { cmd, run, programs };
}
