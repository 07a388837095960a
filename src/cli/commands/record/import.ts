import { Option } from 'clipanion';
import type { Backstory } from '../../../api/backstory.js';
import { messageOf } from '../../../base/errors.js';
import { failureWarnings, importLines } from '../../../render/import.js';
import { byteSize } from '../../../render/values.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

/** A session or two more do not change the picture, and a daily import should be quick. */
const FEWEST_FOR_FINDINGS = 3;

export class ImportCommand extends BackstoryCommand {
  static override paths = [['import']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.record,
    description: "Record this repository's past sessions",
    details: `
      It reads the agents' own transcripts, for every worktree and subdirectory of this repository.
      It also finds Entire's checkpoints and a .shit-logs folder.
      It needs no init, and running it again changes nothing.
      It ends with what it found: the spend, recurring mistakes and the longest investigations.`,
    examples: [
      ['Everything that the agents still have', 'backstory import'],
      ['And keep the transcripts, which agents delete', 'backstory import --raw'],
      [
        'From a backup, made when the checkout was elsewhere',
        'backstory import --source /backup/.claude --from-root /old/checkout',
      ],
    ],
  });

  operand = Option.String({ name: 'source', required: false });
  source = Option.String('--source', {
    description: "An agent's home, a folder, a transcript or a bundle",
  });
  fromRoots = Option.Array('--from-root', [], {
    description: 'Also take sessions recorded under this checkout path',
  });
  agent = Option.String('--agent', { description: "Only this agent's sessions" });
  raw = Option.Boolean('--raw', false, {
    description: 'Also keep the redacted transcripts, in a ref that is never shared',
  });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Count, and store nothing' });

  protected async run(): Promise<number> {
    const { err } = this.context;
    const backstory = await this.backstory();
    const source = this.source ?? this.operand;
    const result = await backstory.import({
      source: source === undefined ? undefined : this.pathOf(source),
      fromRoots: this.fromRoots,
      agent: this.agent,
      raw: this.raw,
      dryRun: this.dryRun,
      onProgress: ({ done, total, bytes }) =>
        err.progress(`Importing session ${done + 1} of ${total} (${byteSize(bytes)} read)`),
    });
    const { prepareSubjects } = await import('../../../memory/recall/build-subjects.js');
    if (!this.dryRun) await prepareSubjects(backstory);
    err.progress('');
    this.warn(...failureWarnings(result));
    this.report(result, () => importLines(result));
    if (!this.json && !this.dryRun && result.imported >= FEWEST_FOR_FINDINGS)
      await this.tellFindings(backstory, result.imported);
    return result.failed.length > 0 ? 1 : 0;
  }

  /** The sessions are stored by now, so nothing here may fail the import. */
  private async tellFindings(backstory: Backstory, imported: number): Promise<void> {
    const { findings } = await import('../../../insight/findings/findings.js');
    const { findingsLines } = await import('../../../render/findings.js');
    this.context.err.progress('Looking through them… ');
    try {
      this.tell(findingsLines(await findings(backstory, imported), this.out));
    } catch (error) {
      this.warn(`The sessions could not be summed up: ${messageOf(error)}`);
    }
  }
}
