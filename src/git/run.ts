import { spawn, spawnSync, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { devNull } from 'node:os';
import { Readable } from 'node:stream';
import { BackstoryError, GitError, hasCode } from '../base/errors.js';
import { IN_OWN_GROUP, systemProgram } from '../base/launch.js';

/** A git hook or an agent may pass these down; each would point our git at the wrong place. */
const INHERITED_LOCATIONS = new Set([
  'GIT_ALTERNATE_OBJECT_DIRECTORIES',
  'GIT_COMMON_DIR',
  'GIT_DIR',
  'GIT_GLOB_PATHSPECS',
  'GIT_ICASE_PATHSPECS',
  'GIT_INDEX_FILE',
  'GIT_LITERAL_PATHSPECS',
  'GIT_NAMESPACE',
  'GIT_NOGLOB_PATHSPECS',
  'GIT_OBJECT_DIRECTORY',
  'GIT_PREFIX',
  'GIT_QUARANTINE_PATH',
  'GIT_WORK_TREE',
]);

/** The user's hooks and file monitor are for the user's commands, not for our plumbing. */
const QUIET_CONFIG = [
  `core.hooksPath=${devNull}`,
  // Newer gits also run hooks that are named in the config.
  'hook.reference-transaction.enabled=false',
  'core.fsmonitor=false',
];

export interface GitOptions {
  /** `name=value` settings for this one command. */
  config?: readonly string[];
  env?: Readonly<Record<string, string>>;
  input?: string | Iterable<string | Buffer>;
  /** Runs git with no terminal, and ends it and all that it started after this long. */
  deadlineMs?: number;
  /** Runs git in a process group of its own. */
  isApart?: boolean;
  /** Called before git is given its input. */
  onStart?: (pid: number) => void;
}

export interface GitResult {
  status: number | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

/** On Windows only a detached program outlives us, and git's own helpers would then open windows. */
const WITHOUT_WINDOW = `const [git, ...args] = process.argv.slice(1);
  const options = { windowsHide: true, maxBuffer: Infinity };
  process.stdout.write(require('node:child_process').spawnSync(git, args, options).stdout);`;

let foundGit: string | undefined;

function gitProgram(): string {
  return (foundGit ??= systemProgram('git'));
}

function gitEnvironment(extra: GitOptions['env']): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !INHERITED_LOCATIONS.has(name));
  return {
    ...Object.fromEntries(inherited),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    // Some of git's messages are matched.
    LC_ALL: 'C',
    ...extra,
  };
}

export function spawnGit(
  directory: string,
  args: readonly string[],
  options: GitOptions = {},
): ChildProcessWithoutNullStreams {
  const config = [...QUIET_CONFIG, ...(options.config ?? [])].flatMap((entry) => ['-c', entry]);
  const child = spawn(gitProgram(), ['-C', directory, ...config, ...args], {
    env: gitEnvironment(options.env),
    windowsHide: true,
    ...((options.isApart ?? options.deadlineMs !== undefined) && IN_OWN_GROUP),
  });
  if (child.pid !== undefined) options.onStart?.(child.pid);
  // When git stops reading early, its exit status says why.
  child.stdin.on('error', () => undefined);
  return child;
}

/** Starts git with its output going to an open file, and neither waits for it nor hears of it again. */
export function startGit(directory: string, args: readonly string[], output: number): void {
  const config = QUIET_CONFIG.flatMap((entry) => ['-c', entry]);
  const all = ['-C', directory, ...config, ...args];
  const [program, words] =
    process.platform === 'win32'
      ? [process.execPath, ['-e', WITHOUT_WINDOW, gitProgram(), ...all]]
      : [gitProgram(), all];
  const child = spawn(program, words, {
    env: gitEnvironment({ GIT_NO_LAZY_FETCH: '1' }),
    windowsHide: true,
    detached: true,
    stdio: ['ignore', output, 'ignore'],
  });
  child.on('error', () => undefined);
  child.unref();
}

/** Has git's own shell run a command line at the terminal, as Windows has no other `sh`. */
export function runInGitShell(directory: string, line: string, args: readonly string[]): boolean {
  const alias = `alias.backstory-shell=!run() { ${line} "$@"; }; run`;
  const all = ['-C', directory, '-c', alias, 'backstory-shell', ...args];
  return spawnSync(gitProgram(), all, { stdio: 'inherit' }).status === 0;
}

export function explainSpawnFailure(error: Error): Error {
  if (!hasCode(error, 'ENOENT')) return error;
  return new BackstoryError('git was not found on PATH.', 'Install git 2.39 or newer.');
}

/** Runs git and leaves the exit status to the caller. */
export function tryGit(
  directory: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  const child = spawnGit(directory, args, options);
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
  child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));

  const { input } = options;
  if (typeof input === 'object') Readable.from(input).pipe(child.stdin);
  else child.stdin.end(input);

  let timedOut = false;
  const giveUp = () => {
    timedOut = true;
    killGroup(child);
  };
  const deadline = options.deadlineMs && setTimeout(giveUp, options.deadlineMs).unref();

  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(explainSpawnFailure(error)));
    child.on('close', (status) => {
      clearTimeout(deadline);
      resolve({
        status,
        timedOut,
        stdout: Buffer.concat(stdout).toString(),
        stderr: Buffer.concat(stderr).toString(),
      });
    });
  });
}

/** Ends a child that was started `IN_OWN_GROUP`, with all that it started. */
export function killGroup(child: ChildProcessWithoutNullStreams): void {
  if (child.pid && process.platform === 'win32') {
    const tree = ['/pid', String(child.pid), '/t', '/f'];
    spawnSync(systemProgram('taskkill'), tree, { windowsHide: true });
  }
  try {
    if (child.pid) process.kill(-child.pid, 'SIGKILL');
  } catch {
    child.kill('SIGKILL');
  }
  // A helper that left the group, such as an ssh master, may still hold the pipes.
  child.stdout.destroy();
  child.stderr.destroy();
}

/** Runs git and returns its output, or throws what it complained of. */
export async function git(
  directory: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<string> {
  const result = await tryGit(directory, args, options);
  if (result.status !== 0) throw new GitError(args[0] ?? '', result.stderr);
  return result.stdout;
}

export function splitOutput(output: string, separator = '\n'): string[] {
  return output.split(separator).filter((item) => item !== '');
}
