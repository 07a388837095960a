/** The steps that `init` and `join` have in common. */
import type { AgentAdapter } from '../agents/adapter.js';
import type { Checkout, Obstacle } from '../agents/hook-setup.js';
import { BackstoryError, messageOf } from '../base/errors.js';
import { sessionsInTranscripts } from '../capture/known-sessions.js';
import type { Config } from '../config/config.js';
import { rememberRepository } from '../config/known-repositories.js';
import { PersonalSetup, type Part } from '../config/personal-setup.js';
import { syncedRemotes } from '../config/remotes.js';
import type { Repository } from '../git/repository.js';
import { checkedConfig } from './checked-config.js';
import { checkoutOf } from './checkout.js';
import { GitExclude } from './git-exclude.js';
import { InitNote } from './init-note.js';
import { keepLaunchers } from './launchers.js';
import { registerMcp, removeFormerServer, type McpReport } from './mcp.js';
import { wordsOf } from './obstacles.js';
import type { Registration } from './registration.js';
import { reportOf, type FileReport } from './report.js';

export class CloneSetup {
  readonly checkout: Checkout;
  readonly warnings: string[] = [];
  private readonly note: InitNote;

  constructor(
    private readonly repository: Repository,
    readonly dryRun: boolean,
  ) {
    this.checkout = checkoutOf(repository);
    this.note = InitNote.ofClone(repository);
  }

  warnOf(...obstacles: (Obstacle | undefined)[]): void {
    this.warnings.push(...wordsOf(obstacles));
  }

  /** Undefined while the configuration is broken. */
  async capture(): Promise<Config['capture'] | undefined> {
    try {
      const config = await checkedConfig(this.repository);
      this.warnings.push(...config.warnings);
      return config.capture;
    } catch (error) {
      if (!(error instanceof BackstoryError)) throw error;
      this.warnings.push(`Events will wait until the configuration is corrected. ${error.message}`);
      return undefined;
    }
  }

  /** Tells git to ignore these files. Returns its list, if that changed. */
  async hide(registrations: readonly Registration[]): Promise<FileReport | undefined> {
    const git = new GitExclude(this.repository, this.checkout);
    const exposed = await notIgnored(git, registrations);
    const change = git.adding(exposed.map(({ file }) => file.path));
    if (!this.dryRun) {
      this.note.apply(change, { text: change.before === '' ? '' : this.note.about(git.path).text });
      for (const { name } of await notIgnored(git, exposed)) {
        this.warnings.push(
          `Git tracks or un-ignores ${name}, so the hooks in it may get committed.`,
        );
      }
    }
    return change.after === change.before ? undefined : reportOf(change, this.checkout);
  }

  /** Writes an agent's hooks into the project's files. Returns those that had older ones. */
  register({ setup }: AgentAdapter, registrations: readonly Registration[]): string[] {
    const outdated = registrations.filter((each) => each.isPresent && !each.isCurrent);
    for (const registration of this.dryRun ? [] : registrations) {
      const found = registration.foundEmpty(this.note.about(registration.file.path));
      this.note.apply(registration.adding(), found);
    }
    for (const { name } of setup.trust?.endsWithChange ? outdated : []) {
      this.warnings.push(
        `${setup.title} skips a hook that has changed, so everyone who gets the new ${name} must trust its hooks again. Tell your team.`,
      );
    }
    return outdated.map(({ name }) => name);
  }

  removeFormerServers(adapters: readonly AgentAdapter[]): FileReport[] {
    const { checkout, note, dryRun } = this;
    const reports = adapters.flatMap(
      ({ setup }) => removeFormerServer(setup, { checkout, note, dryRun }) ?? [],
    );
    // In a dry run, a file that two agents read still has it for the second.
    return [...new Map(reports.map((report) => [report.path, report])).values()];
  }

  registerServers(adapters: readonly AgentAdapter[]): McpReport[] {
    const reports = adapters.flatMap((adapter) => registerMcp(adapter, this) ?? []);
    for (const { agent, file, problem } of reports) {
      if (file) this.use('mcp', agent);
      if (problem) this.warnings.push(problem);
    }
    return reports;
  }

  /** Lets that entry of the agent's personal settings act in this clone. */
  use(part: Part, agent: string): void {
    if (!this.dryRun) new PersonalSetup(this.repository.commonDir).setUses(part, agent, true);
  }

  async finish(): Promise<{ sharedWith: string[]; pastSessions: number; warnings: string[] }> {
    const { repository, warnings } = this;
    if (!this.dryRun) {
      rememberRepository(repository);
      new PersonalSetup(repository.commonDir).setLeftOut(false);
      this.warnOf(keepLaunchers());
    }
    const past = await sessionsInTranscripts(repository).catch((error: unknown) => {
      warnings.push(`Past sessions could not be counted: ${messageOf(error)}`);
      return [];
    });
    const remotes = syncedRemotes(await repository.config());
    return {
      sharedWith: remotes.filter(({ consent }) => consent).map(({ name }) => name),
      pastSessions: past.filter(({ isRecorded }) => !isRecorded).length,
      warnings,
    };
  }
}

export function unlessEmpty<Item>(list: Item[]): Item[] | undefined {
  return list.length > 0 ? list : undefined;
}

async function notIgnored(git: GitExclude, registrations: readonly Registration[]) {
  const ignored = await Promise.all(registrations.map(({ file }) => git.isIgnored(file.path)));
  return registrations.filter((_, position) => !ignored[position]);
}
