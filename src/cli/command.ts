import { resolve } from 'node:path';
import { Command, Option, type BaseContext } from 'clipanion';
import type { Backstory } from '../app/backstory.js';
import { Repository } from '../git/repository.js';
import type { Output } from './output.js';
import { isAtTerminal } from './questions.js';

export interface Context extends BaseContext {
  out: Output;
  err: Output;
}

/** The groups of the help, in its order. */
export const CATEGORY = {
  setUp: 'Set up',
  record: 'Record',
  read: 'Read',
  share: 'Share',
  forget: 'Forget',
  maintain: 'Maintain',
} as const;

/** A command parses its flags, calls one function and renders what that returns. */
export abstract class BackstoryCommand extends Command<Context> {
  directory = Option.String('-C', '.', { description: 'Run as if started in this directory' });
  json = Option.Boolean('--json', false, { description: 'Print JSON, and nothing else' });

  private opened: Repository | undefined;

  /** Returns the exit status, where that may be other than 0. */
  protected abstract run(): Promise<number> | Promise<void>;

  async execute(): Promise<number> {
    try {
      return (await this.run()) ?? 0;
    } finally {
      this.opened?.close();
    }
  }

  protected get out(): Output {
    return this.context.out;
  }

  protected async repository(): Promise<Repository> {
    return (this.opened ??= await Repository.open(this.directory));
  }

  protected async backstory(): Promise<Backstory> {
    const [repository, { Backstory }] = await Promise.all([
      this.repository(),
      import('../app/backstory.js'),
    ]);
    return new Backstory(repository, { onWarning: (warning) => this.warn(warning) });
  }

  /** A path from the command line. As with git, it starts from `-C`. */
  protected pathOf(given: string): string {
    return resolve(this.directory, given);
  }

  /** Prints `data` with `--json`, and otherwise the lines that `render` makes. */
  protected report(data: unknown, render: () => readonly string[]): void {
    this.context.err.progress('');
    if (this.json) this.out.json(data);
    else this.out.print(render());
  }

  /** For the person, before the result. With `--json` it goes to standard error. */
  protected tell(lines: readonly string[]): void {
    this.context.err.progress('');
    (this.json ? this.context.err : this.out).print(lines);
  }

  protected declined(): number {
    this.tell(['Nothing was changed.']);
    return 1;
  }

  /** For work that talks to a remote. */
  protected get network() {
    const onProgress = (step: string) => this.context.err.progress(`${step}… `);
    return { interactive: isAtTerminal(), onProgress };
  }

  protected warn(...warnings: string[]): void {
    const { err } = this.context;
    err.progress('');
    err.print(warnings.map((warning) => `${err.colours.yellow('warning:')} ${warning}`));
  }
}
