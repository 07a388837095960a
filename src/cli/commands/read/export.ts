import { Option } from 'clipanion';
import { UsageError } from '../../../base/errors.js';
import { counted } from '../../../base/text.js';
import { CATEGORY } from '../../command.js';
import { ReportCommand } from '../../report-command.js';

export class ExportCommand extends ReportCommand {
  static override paths = [['export']];
  static override usage = ReportCommand.Usage({
    category: CATEGORY.read,
    description: 'Write sessions as JSON, or as a folder for bots that read files',
    details: `
      Without --logs it prints {project, sessions: [{summary, events}]}.
      With BACKSTORY_LOG_DIR set, every flush keeps that folder current.`,
    examples: [
      ['One session, whole', 'backstory export --session 3f2a > session.json'],
      ['A folder for a review bot', 'backstory export --logs .backstory-logs'],
    ],
  });

  session = Option.String('--session', { description: 'Only this session' });
  logs = Option.String('--logs', { description: 'Write a folder of files here' });
  raw = Option.String('--raw', { description: 'Write the originals that import --raw kept here' });

  agentTrace = Option.Boolean('--agent-trace', false, {
    description: 'Write line links in the Agent Trace format, a record a line',
  });
  commits = Option.String('--commits', {
    description: 'For --agent-trace: a commit or a..b; the last 100 by default',
  });

  protected async run(): Promise<void> {
    if (this.global) return this.exportAll();
    const backstory = await this.backstory();
    if (this.agentTrace) {
      const records = await backstory.agentTrace(this.commits);
      if (this.json) this.out.json(records);
      else this.out.jsonLines(records);
      return;
    }
    const selection = { ...this.filter, session: this.session };
    if (this.raw !== undefined) {
      const result = await backstory.exportOriginals(this.pathOf(this.raw), selection);
      this.report(result, () => [
        `Wrote the originals of ${counted(result.sessions, 'session')} to ${result.directory}`,
      ]);
      return;
    }
    if (this.logs !== undefined) {
      const result = await backstory.exportLogs(this.pathOf(this.logs), selection);
      this.report(result, () => [
        `Wrote ${counted(result.sessions, 'session')} to ${result.directory}`,
      ]);
      return;
    }
    const sessions = await backstory.sessions(selection);
    await this.out.jsonList({ project: backstory.project }, 'sessions', sessions, (session) =>
      session.whole(),
    );
  }

  private async exportAll(): Promise<void> {
    if (this.agentTrace || (this.logs ?? this.raw) !== undefined) {
      throw new UsageError(
        '--global writes JSON only.',
        'Use --logs, --raw or --agent-trace in each repository.',
      );
    }
    const { findSession, openSessions, queryProjects } =
      await import('../../../reading/projects.js');
    const projects = await this.projects();
    const found =
      this.session === undefined
        ? await queryProjects(projects, this.filter)
        : [await findSession(projects, this.session)];
    await this.out.jsonList(
      { project: null },
      'sessions',
      await openSessions(found),
      async (each) => ({
        project: each.clone.project,
        ...(await each.session.whole()),
      }),
    );
  }
}
