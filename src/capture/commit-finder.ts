import type { CommandObservation } from '../events/observation.js';
import { commitsSince, type CodeCommit } from '../git/history.js';
import type { Repository } from '../git/repository.js';

/** Commit times have whole seconds, and a hook fires a little after its command. */
const SLACK_MS = 2000;
/** How far back to look when the command's duration is not known. */
export const LONGEST_COMMAND_MS = 10 * 60_000;
const IDS_TRIED = 200;
/** A partial clone fetches a missing object only for its whole id. */
const ABBREVIATED = 16;

/** Finds the commits that a command made without saying so, as with `git commit --quiet`. */
export class CommitFinder {
  private since = Infinity;
  private commits: CodeCommit[] = [];

  constructor(private readonly repository: Repository) {}

  async exists(sha: string): Promise<boolean> {
    return (await this.repository.objects.readCommit(`${sha}^{commit}`)) !== undefined;
  }

  /** Whether any of them is a session's turn, whose message quotes the prompt. */
  async includesTurn(ids: readonly string[]): Promise<boolean> {
    const trees = ids
      .slice(0, IDS_TRIED)
      .map((id) => this.repository.objects.readTree(id.slice(0, ABBREVIATED)));
    return (await Promise.all(trees)).some((entries) =>
      ['session.json', 'events'].every((wanted) => entries.some(({ name }) => name === wanted)),
    );
  }

  /** When `inDoubt`, the command may have made none here, so it must name a commit's subject. */
  async madeBy({ at, ms, command }: CommandObservation, inDoubt: boolean): Promise<CodeCommit[]> {
    const end = Date.parse(at) + SLACK_MS;
    const start = end - (ms ?? 0) - 2 * SLACK_MS;
    const earliest = Math.min(start, end - LONGEST_COMMAND_MS);
    const recent = (await this.after(earliest)).filter(
      ({ committedAt }) => committedAt >= earliest && committedAt <= end,
    );
    const during = recent.filter(({ committedAt }) => committedAt >= start);
    const isNamed = ({ subject }: CodeCommit) => subject !== '' && command.includes(subject);

    const named = during.filter(isNamed);
    if (named.length > 0 || inDoubt) return named;
    const namedEarlier = recent.find(isNamed);
    if (namedEarlier) return [namedEarlier];
    // With several candidates and no subject to tell them by, any one would be a guess.
    return during.length === 1 ? during : [];
  }

  private async after(time: number): Promise<CodeCommit[]> {
    if (time < this.since) {
      this.commits = await commitsSince(this.repository, new Date(Math.max(0, time)));
      this.since = time;
    }
    return this.commits;
  }
}
