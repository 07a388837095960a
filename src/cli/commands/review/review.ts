import { appendFileSync, writeFileSync } from 'node:fs';
import { Option } from 'clipanion';
import type { Review } from '../../../app/review.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { withoutWorkflowCommands } from '../../output.js';

const FORMATS = ['text', 'markdown', 'json', 'sarif', 'github'] as const;

export class ReviewCommand extends BackstoryCommand {
  static override paths = [['review']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.review,
    description: 'Tell a reviewer what really happened behind a branch',
    details: `
      It needs no init, fetches only the sessions that it needs, and pushes nothing.
      In GitHub Actions and GitLab CI it finds the base, the head and a fork by itself.
      Rule levels are read from .backstory.yml on the base. It exits 1 when the gate fails.`,
    examples: [
      ['This branch against the default one', 'backstory review'],
      ['In CI, failing on warnings too', 'backstory review --format github --fail-on warning'],
    ],
  });

  base = Option.String('--base', { description: 'What the branch is to be merged into' });
  head = Option.String('--head', { description: 'The branch or commit under review' });
  remotes = Option.Array('--remote', [], {
    description: 'Also read sessions from this name or URL',
  });
  format = Option.String('--format', 'text', {
    description: 'text, markdown, json, sarif or github',
  });
  failOn = Option.String('--fail-on', {
    description: 'error (the default), warning, note, no-evidence or never',
  });
  markdownFile = Option.String('--markdown-file', {
    description: 'Also write the Markdown here, for a comment',
  });
  fetch = Option.Boolean('--fetch', true, {
    description: 'With --no-fetch, the index is not fetched',
  });

  protected async run(): Promise<number> {
    const { choice } = await import('../../../memory/input.js');
    const format = this.json ? 'json' : choice('format', this.format, FORMATS);
    const { base, head, remotes, failOn, fetch } = this;
    const review = await (
      await this.backstory()
    ).review({ base, head, remotes, failOn, fetch, ...this.network });
    this.warn(...review.problems);
    await this.print(review, format);
    return review.failed ? 1 : 0;
  }

  private async print(review: Review, format: (typeof FORMATS)[number]): Promise<void> {
    const { out, markdownFile } = this;
    const { reviewMarkdown } = await import('../../../review/formats/markdown.js');
    if (markdownFile !== undefined)
      writeFileSync(this.pathOf(markdownFile), reviewMarkdown(review));
    if (format === 'json') {
      out.json(review);
    } else if (format === 'sarif') {
      out.json((await import('../../../review/formats/sarif.js')).reviewSarif(review));
    } else if (format === 'markdown') {
      out.print(reviewMarkdown(review).trimEnd());
    } else if (format === 'github') {
      out.workflowCommands(
        (await import('../../../review/formats/github.js')).githubAnnotations(review),
      );
      const summary = process.env.GITHUB_STEP_SUMMARY;
      if (summary) appendFileSync(summary, reviewMarkdown(review));
    } else {
      const { reviewLines } = await import('../../render/review.js');
      out.print(reviewLines(review, out).map(withoutWorkflowCommands));
    }
  }
}
