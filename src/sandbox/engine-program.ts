import { spawn } from 'node:child_process';
import { outputOf } from '../base/child-output.js';
import { BackstoryError } from '../base/errors.js';
import { systemProgram } from '../base/launch.js';

const SILENCE_MS = 120_000;

/** Runs `docker` or `sbx`, and gives up on one that has printed nothing for two minutes. */
export async function* runEngine(program: string, args: readonly string[], input?: string) {
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), SILENCE_MS);
  const options = { signal: silence.signal, killSignal: 'SIGKILL', windowsHide: true } as const;
  const start = () => {
    const child = spawn(systemProgram(program), args, options);
    // What it started may still hold the pipe.
    silence.signal.addEventListener('abort', () => child.stdout.destroy());
    return child;
  };
  try {
    for await (const bytes of outputOf(program, start, input)) {
      yield bytes;
      timer.refresh();
    }
  } catch (error) {
    throw silence.signal.aborted ? new BackstoryError(`${program} stopped answering.`) : error;
  } finally {
    clearTimeout(timer);
  }
}
