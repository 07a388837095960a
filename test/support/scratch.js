// What the demo and the benchmarks stand on. Tests have World, which needs vitest.
import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const PROJECT = join(import.meta.dirname, '..', '..');
/** A program that is built here finds the project's node_modules. */
export const CACHE = join(PROJECT, 'node_modules', '.cache');

/** Calls `work` with a fresh build and a HOME of its own, and removes both afterwards. */
export async function withScratch(work) {
  const scratch = new Scratch();
  try {
    scratch.build();
    return await work(scratch);
  } finally {
    await scratch.remove();
  }
}

class Scratch {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'backstory-')));
  env = {
    HOME: this.folder('home'),
    PATH: [this.folder('bin'), dirname(process.execPath), process.env.PATH].join(':'),
    GIT_CONFIG_NOSYSTEM: '1',
  };

  constructor() {
    fs.mkdirSync(CACHE, { recursive: true });
    this.buildFolder = fs.mkdtempSync(join(CACHE, 'backstory-'));
    this.program = join(this.buildFolder, 'dist', 'backstory.cjs');
  }

  build() {
    execFileSync(process.execPath, [join(PROJECT, '.build.js'), dirname(this.program)]);
    fs.copyFileSync(join(PROJECT, 'package.json'), join(this.buildFolder, 'package.json'));
    fs.symlinkSync(this.program, join(this.root, 'bin', 'backstory'));
  }

  folder(name) {
    const path = join(this.root, name);
    fs.mkdirSync(path, { recursive: true });
    return path;
  }

  /** An empty repository, in place of any that had this name. */
  repo(name) {
    fs.rmSync(join(this.root, name), { recursive: true, force: true });
    const repo = new ScratchRepo(this.folder(name), this.env);
    repo.git('init', '-q', '-b', 'main');
    repo.git('config', 'user.name', 'Dev');
    repo.git('config', 'user.email', 'dev@example.com');
    return repo;
  }

  /** Waits for the flush that a turn's end leaves running. */
  async settle() {
    if (!fs.existsSync('/proc')) return sleep(2000);
    const deadline = Date.now() + 60_000;
    while (Date.now() < deadline && fs.readdirSync('/proc').some((pid) => this.runsHere(pid))) {
      await sleep(25);
    }
  }

  runsHere(pid) {
    try {
      return fs.readlinkSync(`/proc/${pid}/cwd`).startsWith(this.root);
    } catch {
      return false;
    }
  }

  async remove() {
    await this.settle();
    for (const folder of [this.root, this.buildFolder]) {
      fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}

class ScratchRepo {
  constructor(path, env) {
    this.path = path;
    this.env = env;
  }

  /** Runs any program, whatever comes of it. */
  exec(program, args, options = {}) {
    const defaults = { cwd: this.path, env: this.env, encoding: 'utf8', maxBuffer: 1 << 30 };
    const result = spawnSync(program, args, { ...defaults, ...options });
    if (result.error) throw result.error;
    return result;
  }

  /** Runs a program that must succeed, and returns what it printed. */
  run(program, args, options) {
    const { status, stdout, stderr } = this.exec(program, args, options);
    if (status === 0) return stdout;
    throw new Error(`${program} ${args.join(' ')} exited with ${status}:\n${stderr}`);
  }

  git(...args) {
    return this.run('git', args);
  }

  backstory(...args) {
    return this.run('backstory', args);
  }

  json(...args) {
    return JSON.parse(this.backstory(...args, '--json'));
  }

  hook(payload) {
    return this.run('backstory', ['log', payload.hook_event_name], {
      input: JSON.stringify(payload),
    });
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
}
