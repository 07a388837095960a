import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { Socket } from 'node:net';
import { GitError } from '../base/errors.js';
import { explainSpawnFailure, spawnGit } from './run.js';

/**
 * Reads one answer from the front of `bytes`, or says how many bytes that will take. An answer's
 * `length` may reach past them; the rest of it is then thrown away as it arrives.
 */
export type AnswerParser<Answer> = (
  bytes: Buffer,
) => { answer: Answer; length: number } | { needs: number };

/** In a partial clone, asking for an absent object would otherwise start a fetch. */
const BATCH_ENVIRONMENT = { GIT_FLUSH: '1', GIT_NO_LAZY_FETCH: '1' };

interface Waiter<Answer> {
  resolve: (answer: Answer) => void;
  reject: (error: Error) => void;
}

/**
 * A long-lived git command that answers requests in order, such as `cat-file --batch`.
 * It starts at the first request, and again after it has died.
 */
export class BatchProcess<Answer> {
  private child: ChildProcessWithoutNullStreams | undefined;
  private waiters: Waiter<Answer>[] = [];
  private answered = 0;
  private unsent = '';
  private unwanted = 0;

  constructor(
    private readonly directory: string,
    private readonly args: readonly string[],
    private readonly parse: AnswerParser<Answer>,
    /** Sent after each batch of requests. */
    private readonly endOfBatch = '',
  ) {}

  ask(request: string): Promise<Answer> {
    if (this.unsent === '') process.nextTick(() => this.send());
    this.unsent += request;
    return new Promise((resolve, reject) => this.waiters.push({ resolve, reject }));
  }

  close(): void {
    this.child?.stdin.end();
  }

  private send(): void {
    this.child ??= this.start();
    this.keepProcessAlive(true);
    this.child.stdin.write(this.unsent + this.endOfBatch);
    this.unsent = '';
  }

  private start(): ChildProcessWithoutNullStreams {
    const child = spawnGit(this.directory, this.args, { env: BATCH_ENVIRONMENT });
    let chunks: Buffer[] = [];
    let buffered = 0;
    let needed = 0;
    let complaint = '';

    child.stdout.on('data', (received: Buffer) => {
      const chunk = received.subarray(this.unwanted);
      this.unwanted -= received.length - chunk.length;
      chunks.push(chunk);
      buffered += chunk.length;
      if (buffered < needed) return;
      const { rest, needs } = this.deliver(Buffer.concat(chunks));
      chunks = [rest];
      buffered = rest.length;
      needed = needs;
    });
    child.stderr.on('data', (chunk: Buffer) => (complaint = chunk.toString()));
    child.on('error', (error) => this.failAll(child, explainSpawnFailure(error)));
    child.on('close', () => this.failAll(child, new GitError(this.args[0] ?? '', complaint)));
    return child;
  }

  private deliver(bytes: Buffer): { rest: Buffer; needs: number } {
    let rest = bytes;
    while (this.answered < this.waiters.length) {
      const parsed = this.parse(rest);
      if ('needs' in parsed) return { rest, needs: parsed.needs };
      this.unwanted = Math.max(0, parsed.length - rest.length);
      rest = rest.subarray(parsed.length);
      this.waiters[this.answered++]?.resolve(parsed.answer);
    }
    this.waiters = [];
    this.answered = 0;
    this.keepProcessAlive(false);
    return { rest, needs: 0 };
  }

  private failAll(child: ChildProcessWithoutNullStreams, error: Error): void {
    if (this.child !== child) return;
    for (const waiter of this.waiters.slice(this.answered)) waiter.reject(error);
    this.waiters = [];
    this.answered = 0;
    this.unwanted = 0;
    this.child = undefined;
  }

  /** An idle child must not stop a program that never called `close` from exiting. */
  private keepProcessAlive(alive: boolean): void {
    if (!this.child) return;
    const { stdin, stdout, stderr } = this.child;
    const pipes = [stdin, stdout, stderr].filter((pipe) => pipe instanceof Socket);
    for (const handle of [this.child, ...pipes]) {
      if (alive) handle.ref();
      else handle.unref();
    }
  }
}
