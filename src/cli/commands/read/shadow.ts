import { Option } from 'clipanion';
import { counted, oneLine } from '../../../base/text.js';
import { columns, indented } from '../../../render/layout.js';
import { localTime } from '../../../render/values.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

export class ShadowCommand extends BackstoryCommand {
  static override paths = [['shadow']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.maintain,
    description: 'List the shadow branches, one a session',
    examples: [['Their refs, for plain git', 'backstory shadow']],
  });

  protected async run(): Promise<void> {
    const branches = await (await this.backstory()).shadowBranches();
    this.report(branches, () => {
      if (branches.length === 0) return ['There are no shadow branches yet.'];
      const rows = branches.map(({ ref, id, tip, date, turns }) => [
        ref ?? `(not fetched) ${oneLine(id)}`,
        tip.slice(0, 7),
        localTime(date),
        counted(turns, 'turn'),
      ]);
      return columns(rows);
    });
  }
}

export class ShadowInfoCommand extends BackstoryCommand {
  static override paths = [['shadow', 'info']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.maintain,
    description: "Show a shadow branch's commits and files",
    examples: [['By its ref, or by the start of its id', 'backstory shadow info 3f2a']],
  });

  branch = Option.String({ name: 'branch' });

  protected async run(): Promise<void> {
    const info = await (await this.backstory()).shadowBranch(this.branch);
    const { bold } = this.out.colours;
    const commits = info.commits.map(({ oid, date, subject }) => [
      oid.slice(0, 7),
      localTime(date),
      oneLine(subject),
    ]);
    this.report(info, () => [
      ...columns([
        ['Ref', info.ref ?? 'none'],
        ['Tip', info.tip],
        ['Session', `${oneLine(info.id)} (${info.agent})`],
        ['Author', oneLine(info.author)],
      ]),
      '',
      bold('Commits'),
      ...indented(columns(commits, this.out.width - 2)),
      '',
      bold('Files'),
      ...indented(info.files.map((path) => oneLine(path))),
      '',
      `Read one with: git show ${info.tip.slice(0, 12)}:summary.txt`,
    ]);
  }
}
