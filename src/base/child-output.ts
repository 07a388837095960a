import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { BackstoryError, hasCode } from './errors.js';

export class ProgramFailed extends BackstoryError {
  constructor(
    program: string,
    readonly status: number | null,
    readonly stderr: string,
  ) {
    super(`${program} failed: ${stderr.trim() || 'it gave no reason'}`);
  }
}

export class ProgramMissing extends BackstoryError {}

/** What a program prints, as it comes. It starts when first read, and throws if it failed. */
export async function* outputOf(
  program: string,
  start: () => ChildProcessWithoutNullStreams,
  input = '',
): AsyncGenerator<Buffer> {
  const child = start();
  const complaint = text(child.stderr).catch(() => '');
  const ending = new Promise<Error | undefined>((resolve) => {
    child.on('error', resolve).on('close', () => resolve(undefined));
  });
  child.stdin.on('error', () => undefined).end(input);
  try {
    yield* child.stdout as AsyncIterable<Buffer>;
    const error = await ending;
    if (hasCode(error, 'ENOENT')) throw new ProgramMissing(`${program} was not found on PATH.`);
    if (error) throw error;
    if (child.exitCode !== 0) throw new ProgramFailed(program, child.exitCode, await complaint);
  } finally {
    if (child.pid) child.kill('SIGKILL');
  }
}
