import { Option } from 'clipanion';
import { requirePerson } from '../../../agents/shell.js';
import { localTime } from '../../../render/values.js';
import { CATEGORY } from '../../command.js';
import { EnrichableCommand } from '../../enrichable-command.js';

export class WeeklyCommand extends EnrichableCommand {
  static override paths = [['weekly']];
  static override usage = EnrichableCommand.Usage({
    category: CATEGORY.understand,
    description: "Print and save the week's digest, cost and drift",
    details: '--slack posts a short version to the webhook in BACKSTORY_SLACK_WEBHOOK_URL.',
    examples: [['For the team', 'backstory weekly --slack']],
  });

  slack = Option.Boolean('--slack', false, { description: 'Also post it to Slack' });

  protected async run(): Promise<void> {
    const { sourcesOf, weekly } = await import('../../../insight/weekly/weekly.js');
    const { saveWeekly } = await import('../../../insight/weekly/saved.js');
    const { privateSessionIds } = await import('../../../reading/projects.js');
    const { postToSlack, requireWebhook } = await import('../../../insight/weekly/slack.js');
    const { digestRequest } = await import('../../../insight/digest.js');
    const { enrichmentLines, enrichmentMarkdown } = await import('../../../render/enrichment.js');
    const { weeklyLines, weeklyMarkdown, weeklyPost } = await import('../../../render/weekly.js');
    if (this.slack) requirePerson('post to Slack');
    const webhook = this.slack ? requireWebhook() : undefined;
    const projects = await this.projects();
    const report = await weekly(projects, this.filter);
    const enrichment = await this.enrichment(projects, digestRequest(report.digest));

    const markdown = [...weeklyMarkdown(report), ...enrichmentMarkdown(enrichment), ''].join('\n');
    const day = localTime(report.digest.to).slice(0, 10);
    const home = this.global ? undefined : projects[0]?.repository;
    const saved = saveWeekly(home, { day, markdown, sources: await sourcesOf(projects, report) });
    if (webhook) {
      const since = new Date(report.digest.from);
      const privateIds = await privateSessionIds(projects, { since, orEarlier: true });
      const { title, sections } = weeklyPost(report, privateIds);
      await postToSlack(webhook, title, sections);
    }
    this.report({ ...report, enrichment, saved, posted: this.slack }, () => [
      ...weeklyLines(report, this.out),
      ...enrichmentLines(enrichment, this.out),
      '',
      `Saved in ${saved}${this.slack ? ', and posted to Slack' : ''}.`,
    ]);
  }
}
