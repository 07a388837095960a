import { spawn, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, inject, onTestFinished } from 'vitest';
import { unregisteredFiles } from './local-files.js';

export const dist = () => inject('dist');

/** A scratch folder with its own HOME and PATH, removed when the test ends. */
export class World {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'backstory-')));
  home = this.folder('home');
  bin = this.folder('bin');
  /** Built from nothing. It has `backstory` on its PATH. */
  env = {
    HOME: this.home,
    PATH: [this.bin, dirname(process.execPath), process.env.PATH].join(':'),
    GIT_CONFIG_NOSYSTEM: '1',
    TZ: 'UTC',
    // No test cuts the power, so git need not wait for the disk.
    GIT_TEST_FSYNC: '0',
    // Otherwise every world would compile each command again.
    BACKSTORY_CODE_CACHE: join(dist(), '..', 'code-cache'),
  };

  constructor() {
    for (const name of ['backstory', 'git-backstory']) {
      fs.symlinkSync(join(dist(), 'backstory.cjs'), join(this.bin, name));
    }
    onTestFinished(async () => {
      await this.settle();
      const unregistered = unregisteredFiles(this.root);
      fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
      expect(unregistered.join(' '), 'files that src/store/local-files.ts lacks').toBe('');
    });
  }

  folder(name) {
    const path = join(this.root, name);
    fs.mkdirSync(path, { recursive: true });
    return path;
  }

  /** A repository with one commit, unless `commit` is false. `init` adds flags to `git init`. */
  repo(name = 'repo', { commit = true, user = 'Dev', init = [] } = {}) {
    const repo = new Repo(this, this.folder(name));
    repo.git('init', '-q', '-b', 'main', ...init);
    if (user) repo.identify(user);
    if (commit) repo.commit('Start', { 'README.md': '# Shop\n' });
    return repo;
  }

  bare(name = 'remote.git') {
    const repo = new Repo(this, this.folder(name));
    repo.git('init', '-q', '--bare', '-b', 'main');
    return repo;
  }

  clone(url, name, ...flags) {
    new Repo(this, this.root).git('clone', '-q', ...flags, url, name);
    return new Repo(this, join(this.root, name)).identify(name);
  }

  /** The processes that were started in this world and still run, detached ones included. */
  processes() {
    if (!fs.existsSync('/proc')) return [];
    return fs.readdirSync('/proc').filter((pid) => {
      try {
        return /^\d+$/.test(pid) && fs.readlinkSync(`/proc/${pid}/cwd`).startsWith(this.root);
      } catch {
        return false;
      }
    });
  }

  /** Waits for background work, such as the flush at a turn's end. */
  async settle() {
    if (!fs.existsSync('/proc')) await sleep(2000);
    await expect.poll(() => this.processes(), { timeout: 90_000, interval: 25 }).toEqual([]);
  }
}

/** A directory to run commands in. */
export class Repo {
  constructor(
    public world,
    public path,
    public env = {},
  ) {}

  /** The same world, seen from another directory. */
  at(path) {
    return new Repo(this.world, path.startsWith('/') ? path : join(this.path, path), this.env);
  }

  withEnv(env) {
    return new Repo(this.world, this.path, { ...this.env, ...env });
  }

  identify(name) {
    this.git('config', 'user.name', name);
    this.git('config', 'user.email', `${name.toLowerCase()}@example.com`);
    return this;
  }

  /** Runs any program, and returns `{status, stdout, stderr}`. */
  exec(program, args, input = '') {
    const options = { ...this.spawnOptions(), input, encoding: 'utf8', maxBuffer: 1 << 30 };
    const { status, stdout, stderr, error } = spawnSync(program, args, options);
    if (error && error.code !== 'EPIPE') throw error;
    return { status, stdout, stderr };
  }

  /** As `exec`, without blocking. The promise has the `child`. */
  start(program, args, input = '', options = {}) {
    const child = spawn(program, args, { ...this.spawnOptions(), ...options });
    const result = { status: null, stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (result.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (result.stderr += text));
    child.stdin.on('error', () => {}).end(input);
    const done = new Promise((resolve, reject) => {
      child.on('error', reject).on('close', (status) => resolve({ ...result, status }));
    });
    return Object.assign(done, { child });
  }

  /** Runs backstory, whatever comes of it. */
  try(...args) {
    return this.exec('backstory', args);
  }

  /** Runs backstory, which must succeed, and returns what it printed. */
  run(...args) {
    return succeeded(this.try(...args), `backstory ${args.join(' ')}`);
  }

  json(...args) {
    return JSON.parse(this.run(...args, '--json'));
  }

  git(...args) {
    return succeeded(this.exec('git', args), `git ${args.join(' ')}`).trimEnd();
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(this.path, name)), { recursive: true });
      fs.writeFileSync(join(this.path, name), content);
    }
  }

  read(name) {
    return fs.readFileSync(join(this.path, name), 'utf8');
  }

  exists(name) {
    return fs.existsSync(join(this.path, name));
  }

  commit(message, files = {}) {
    this.write(files);
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this.git('rev-parse', 'HEAD');
  }

  /** Object ids by ref name. */
  refs(prefix = 'refs/backstory') {
    const lines = this.git('for-each-ref', '--format=%(refname) %(objectname)', prefix);
    return Object.fromEntries(lines.split('\n').flatMap((line) => (line ? [line.split(' ')] : [])));
  }

  /** A session's events, as the command line gives them. */
  events(id) {
    return this.json('export', '--session', id).sessions[0].events;
  }

  /** The content of every object, reachable or not. */
  everyObject() {
    return this.git('cat-file', '--batch-all-objects', '--batch');
  }

  expectSound() {
    const { status, stdout, stderr } = this.exec('git', ['fsck', '--strict', '--no-dangling']);
    const complaints = `${stdout}${stderr}`.replace(/^notice: .*\n/gm, '');
    expect({ status, complaints }).toEqual({ status: 0, complaints: '' });
  }

  spawnOptions() {
    return { cwd: this.path, env: { ...this.world.env, ...this.env } };
  }
}

function succeeded({ status, stdout, stderr }, command) {
  if (status !== 0) throw new Error(`${command} exited with ${status}:\n${stderr}${stdout}`);
  return stdout;
}
