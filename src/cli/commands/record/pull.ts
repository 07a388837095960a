import { Option } from 'clipanion';
import { UsageError } from '../../../base/errors.js';
import { PULL_KINDS, type PullTarget } from '../../../config/schema.js';
import { pullLines, pullWarnings, sandboxLines } from '../../../render/pull.js';
import type { PullResult } from '../../../sandbox/pull.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

const SEE_HELP = 'See how to use it: backstory help pull';

export class PullCommand extends BackstoryCommand {
  static override paths = [['pull']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.record,
    description: "Rescue a sandbox's work before teardown",
    details: `
      It copies the transcripts, shadow refs and uncommitted changes to a private staging folder,
      lists what it left behind, and imports this repository's sessions. It copies no credential files.
      It exits 1 if any work could not be staged or imported.`,
    examples: [
      ['What there is to pull', 'backstory pull --list'],
      ['A container', 'backstory pull docker agent-box'],
      ['Every Docker Sandbox, without importing', 'backstory pull sbx --all --checkpoint'],
      ["A sandbox's home, checkout or file system", 'backstory pull dir /mnt/sandbox'],
    ],
  });

  kind = Option.String({ name: 'docker|sbx|dir', required: false });
  name = Option.String({ name: 'name', required: false });
  list = Option.Boolean('--list', false, { description: 'List containers and sandboxes' });
  all = Option.Boolean('--all', false, { description: 'With sbx: every sandbox' });
  checkpoint = Option.Boolean('--checkpoint', false, { description: 'Stage, and do not import' });
  checkpointRun = Option.Boolean('--checkpoint-run', false, {
    description: 'Stage the targets in pull.checkpointTargets',
  });
  fromRoots = Option.Array('--from-root', [], {
    description: 'A path in the sandbox that is a checkout of this repository',
  });
  raw = Option.Boolean('--raw', false, {
    description: 'Also keep the redacted transcripts, as import --raw does',
  });

  protected async run(): Promise<number> {
    if (this.list || this.checkpointRun) {
      const flag = this.list ? '--list' : '--checkpoint-run';
      if (this.kind !== undefined || this.all || (this.list && this.checkpointRun)) {
        throw new UsageError(`${flag} takes no target.`, SEE_HELP);
      }
    }
    if (this.list) return this.showSandboxes();

    const result = await this.pull();
    this.warn(...pullWarnings(result));
    this.report(result, () => pullLines(result));
    return result.complete ? 0 : 1;
  }

  private async pull(): Promise<PullResult> {
    const { onProgress } = this.network;
    if (this.checkpointRun) return (await this.backstory()).checkpoint({ onProgress });
    const targets = await this.targets();
    const { checkpoint, all, fromRoots, raw } = this;
    return (await this.backstory()).pull(targets, { checkpoint, all, fromRoots, raw, onProgress });
  }

  private async targets(): Promise<PullTarget[]> {
    const { name } = this;
    const kind = PULL_KINDS.find((each) => each === this.kind);
    if (!kind)
      throw new UsageError('pull needs docker <name>, sbx <name> or dir <path>.', SEE_HELP);
    if (this.all) {
      if (kind !== 'sbx' || name) throw new UsageError('--all goes with sbx alone.', SEE_HELP);
      return (await import('../../../sandbox/sbx.js')).listSbx();
    }
    if (name) return [{ kind, name }];
    if (kind === 'dir') throw new UsageError('pull dir needs a path.', SEE_HELP);
    throw new UsageError(`pull ${kind} needs a name.`, 'See the names: backstory pull --list');
  }

  private async showSandboxes(): Promise<number> {
    const { listSandboxes } = await import('../../../sandbox/engines.js');
    const found = await listSandboxes();
    const broken = found.unavailable.filter(({ installed }) => installed);
    this.warn(...broken.map(({ problem }) => problem));
    this.report(found, () => sandboxLines(found));
    return 0;
  }
}
