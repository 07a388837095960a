import { Command, Option, type BaseContext, type CommandClass } from 'clipanion';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { agentShell } from '../agents/shell.js';
import type { Backstory } from '../api/backstory.js';
import { choice } from '../base/choice.js';
import { BackstoryError, UsageError } from '../base/errors.js';
import { distinct } from '../base/groups.js';
import { alternatives } from '../base/text.js';
import { noteOwnRun } from '../capture/own-runs.js';
import { credentialsFor } from '../config/environment.js';
import { Repository } from '../git/repository.js';
import type { SessionReader } from '../reading/session-reader.js';
import type { Output } from '../render/output.js';
import { mayLackTeamData } from './empty-answers.js';
import { isAtTerminal } from './questions.js';

export interface Context extends BaseContext {
  out: Output;
  err: Output;
  commands: readonly CommandClass<Context>[];
}

/** The groups of the help, in its order. */
export const CATEGORY = {
  setUp: 'Set up',
  record: 'Record',
  read: 'Read',
  share: 'Share',
  remember: 'Remember',
  review: 'Review',
  understand: 'Understand',
  work: 'Keep track of work',
  forget: 'Forget',
  maintain: 'Maintain',
} as const;

/** For the commands that can read without a clone. */
export const remoteUrlOption = () =>
  Option.String('--remote-url', { description: 'Read from this http(s) URL, with no clone' });

/** Every command prints text and JSON. One that prints more lists it here, and in `moreFormats`. */
export const formatOption = (more: readonly string[] = []) =>
  Option.String('--format', { description: alternatives(['text', ...more, 'json']) });

/** A command parses its flags, calls one function and renders what that returns. */
export abstract class BackstoryCommand extends Command<Context> {
  directory = Option.String('-C', '.', { description: 'Run as if started in this directory' });
  asJson = Option.Boolean('--json', false, { description: 'Print JSON, and nothing else' });
  format = formatOption();

  protected readonly moreFormats: readonly string[] = [];
  /** Hooks and agents start such a command by themselves, and it prints no session into a shell. */
  protected readonly runsUnattended: boolean = false;

  private opened: Repository | undefined;
  /** What the command reported. Null until it has. */
  private answer: unknown = null;
  private remoteReader: SessionReader | undefined;

  /** Returns the exit status, where that may be other than 0. */
  protected abstract run(): Promise<number> | Promise<void>;

  /** For a `-C` before the command's name. One after the name wins. */
  startIn(directory: string): void {
    if (this.directory === '.') this.directory = directory;
  }

  async execute(): Promise<number> {
    if (this.format !== undefined) {
      this.format = choice('format', this.format, ['text', ...this.moreFormats, 'json']);
    }
    if (!this.runsUnattended) noteOwnRun(agentShell());
    try {
      const status = (await this.run()) ?? 0;
      await this.mendFirstRelease();
      const hint = await this.hintToSync(this.answer);
      if (hint) this.context.err.print(hint);
      return status;
    } catch (error) {
      if (!(error instanceof BackstoryError) || error instanceof UsageError) throw error;
      const hint = await this.hintToSync(undefined).catch(() => undefined);
      throw hint
        ? new BackstoryError(error.message, distinct([error.nextStep, hint]).join('\n'))
        : error;
    } finally {
      this.opened?.close();
      this.remoteReader?.close();
    }
  }

  private async hintToSync(answer: unknown): Promise<string | undefined> {
    const repository = this.opened;
    if (!repository || !mayLackTeamData(this.path, repository, answer)) return undefined;
    return (await import('../sync/never-synced.js')).neverSyncedHint(repository);
  }

  /** The first release's push hook does harm, so whichever command comes first replaces it. */
  private async mendFirstRelease(): Promise<void> {
    const repository = this.opened;
    if (!repository || ('dryRun' in this && this.dryRun === true)) return;
    if (!existsSync(join(repository.commonDir, 'hooks', 'pre-push'))) return;
    await (await import('../sync/push-hook/install.js')).replaceFirstHook(repository);
  }

  protected get json(): boolean {
    return this.asJson || this.format === 'json';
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
      import('../api/backstory.js'),
    ]);
    return new Backstory(repository, {
      onWarning: (warning) => this.warn(warning),
      network: this.network,
    });
  }

  /** The sessions at `remoteUrl`, or without one those of the repository. */
  protected async reader(remoteUrl: string | undefined): Promise<SessionReader> {
    if (remoteUrl === undefined) return this.backstory();
    const { openRemote } = await import('../reading/remote-reader.js');
    this.network.onProgress('Fetching the index');
    this.remoteReader = await openRemote(remoteUrl, {
      ...credentialsFor(remoteUrl),
      onWarning: (warning) => this.warn(warning),
    });
    this.context.err.progress('');
    return this.remoteReader;
  }

  /** A path from the command line. As with git, it starts from `-C`. */
  protected pathOf(given: string): string {
    return resolve(this.directory, given);
  }

  /** Writes a file that the command line names, with the folders that it lies in. */
  protected writeFile(given: string, text: string): void {
    const path = this.pathOf(given);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  /** Prints `data` with `--json`, and otherwise the lines that `render` makes. */
  protected report(data: unknown, render: () => readonly string[]): void {
    this.answer = data;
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
