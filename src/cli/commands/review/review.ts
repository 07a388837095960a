import { appendFileSync } from 'node:fs';
import { Option } from 'clipanion';
import type { Repository } from '../../../git/repository.js';
import { PRIVATE_INTENT } from '../../../insight/counting.js';
import { Output, withoutWorkflowCommands } from '../../../render/output.js';
import type { Review } from '../../../review/review.js';
import { BackstoryCommand, CATEGORY, formatOption } from '../../command.js';
import { formatOfFile } from '../../flag-values.js';

const MORE_FORMATS = ['markdown', 'html', 'sarif', 'github'];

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
      ['As a page, with timelines', 'backstory review --format html -o review.html'],
    ],
  });

  base = Option.String('--base', { description: 'What the branch is to be merged into' });
  head = Option.String('--head', { description: 'The branch or commit under review' });
  remotes = Option.Array('--remote', [], {
    description: 'Also read sessions from this name or URL',
  });
  override format = formatOption(MORE_FORMATS);
  failOn = Option.String('--fail-on', {
    description: 'error (the default), warning, note, no-evidence or never',
  });
  output = Option.String('-o,--output', {
    description: 'Write it to this file, and print it as text',
  });
  markdownFile = Option.String('--markdown-file', {
    description: 'Also write the Markdown here, for a comment',
  });
  fetch = Option.Boolean('--fetch', true, {
    description: 'Fetch the index first; --no-fetch leaves that out',
  });

  includePrivate = Option.Boolean('--include-private', false, {
    description: 'Also quote private sessions in Markdown, HTML, SARIF and GitHub output',
  });

  protected override readonly moreFormats = MORE_FORMATS;

  protected async run(): Promise<number> {
    const { base, head, remotes, failOn, fetch } = this;
    const backstory = await this.backstory();
    const file = this.output === '-' ? undefined : this.output;
    const format = this.json ? 'json' : (this.format ?? formatOfFile(file));
    const isForOthers = MORE_FORMATS.includes(format) || this.markdownFile !== undefined;
    const includePrivate = isForOthers ? this.includePrivate : undefined;
    const options = { base, head, remotes, failOn, fetch, includePrivate, ...this.network };
    const page =
      format === 'html'
        ? await (await import('../../../review/page.js')).reviewReport(backstory, options)
        : undefined;
    const review = page?.review ?? (await backstory.review(options));
    this.warn(...review.problems);
    if (isForOthers && review.sessions.some(({ intent }) => intent === PRIVATE_INTENT)) {
      this.warn('Private sessions count, and are not quoted. See --include-private.');
    }
    if (this.markdownFile !== undefined) {
      const { reviewMarkdown } = await import('../../../review/formats/markdown.js');
      this.writeFile(this.markdownFile, reviewMarkdown(review));
    }
    const html = page && (await import('../../../ui/html.js')).htmlOf(page);
    const printOn = async (out: Output) => {
      if (html) out.document(html);
      else if (format === 'sarif') out.json(await sarifOf(review, backstory.repository));
      else await printReview(out, review, format);
    };
    if (file === undefined) {
      await printOn(this.out);
    } else {
      this.writeFile(file, await Output.captured(printOn));
      await printReview(this.out, review, this.json ? 'json' : 'text');
    }
    return review.failed ? 1 : 0;
  }
}

async function sarifOf(review: Review, { objects }: Repository) {
  return (await import('../../../review/formats/sarif.js')).reviewSarif(review, objects);
}

async function printReview(out: Output, review: Review, format: string): Promise<void> {
  const { reviewMarkdown } = await import('../../../review/formats/markdown.js');
  if (format === 'json') {
    out.json(review);
  } else if (format === 'markdown') {
    out.print(reviewMarkdown(review).trimEnd());
  } else if (format === 'github') {
    out.workflowCommands(
      (await import('../../../review/formats/github.js')).githubAnnotations(review),
    );
    const summary = process.env.GITHUB_STEP_SUMMARY;
    if (summary) appendFileSync(summary, reviewMarkdown(review));
  } else {
    const { reviewLines } = await import('../../../render/review.js');
    out.print(reviewLines(review, out).map(withoutWorkflowCommands));
  }
}
