import { spawn } from 'node:child_process';
import { BackstoryError } from '../base/errors.js';
import { IN_OWN_GROUP, launchOf } from '../base/launch.js';
import { killGroup } from '../git/run.js';

export interface Launch {
  program: string;
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input: string;
  deadline: AbortSignal;
}

export interface Exit {
  status: number | null;
  stdout: string;
  stderr: string;
}

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs a program in a process group of its own, since a CLI's launcher starts further processes. */
export function runToEnd({ program, args, cwd, env, input, deadline }: Launch): Promise<Exit> {
  return new Promise<Exit>((resolve, reject) => {
    deadline.throwIfAborted();
    const child = spawn(...launchOf(program, args), { cwd, env, ...IN_OWN_GROUP });
    const printed = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text: string) => (printed.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (printed.stderr += text));
    // One that exits without reading says why in its status.
    child.stdin.on('error', () => undefined).end(input);

    const release = () => {
      deadline.removeEventListener('abort', stop);
      for (const signal of ENDING_SIGNALS) process.off(signal, stop);
    };
    const stop = () => {
      release();
      killGroup(child);
      reject(new BackstoryError('The model was interrupted.'));
    };
    deadline.addEventListener('abort', stop);
    // Ctrl-C does not reach another group.
    for (const signal of ENDING_SIGNALS) process.on(signal, stop);

    child.on('error', (error) => {
      release();
      reject(new BackstoryError(`${program} could not be started: ${error.message}`));
    });
    child.on('close', (status) => {
      release();
      resolve({ status, ...printed });
    });
  });
}
