import { resolve } from 'node:path';
import { Option } from 'clipanion';
import { DEFAULT_AGENT, HOOK_PROTOCOLS } from '../../../agents/hook-registry.js';
import { messageOf } from '../../../base/errors.js';
import { asObject } from '../../../base/json.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

const EVENT = 'PreToolUse';

export class GuardPrCommand extends BackstoryCommand {
  static override paths = [['guard', 'pr']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.review,
    description: 'Check that a branch is ready for a pull request',
    details: `
      It exits 1 on the base branch, or with no commits ahead of it.
      It warns of uncommitted changes, stale tests and unshared sessions.`,
    examples: [
      ['Before you open one', 'backstory guard pr && gh pr create'],
      ["As an agent's pre-tool hook, with its payload", 'backstory guard pr --hook < payload.json'],
    ],
  });

  base = Option.String('--base', { description: 'What the branch is to be merged into' });
  hook = Option.Boolean('--hook', false, {
    description: 'Answer a pre-tool hook on "gh pr create"',
  });
  agent = Option.String('--agent', DEFAULT_AGENT, { description: 'Whose hook it is' });

  protected async run(): Promise<number> {
    if (this.hook) {
      // A fault of ours must not stand between the agent and its tool.
      await this.answerHook().catch((error: unknown) => this.warn(messageOf(error)));
      return 0;
    }
    const result = await (await this.backstory()).guardPullRequest({ base: this.base });
    const { colours } = this.out;
    this.report(result, () => [
      ...result.blockers.map(({ message }) => `${colours.red('blocked:')} ${message}`),
      ...result.warnings.map(({ message }) => `${colours.yellow('warning:')} ${message}`),
      ...(result.ok ? ['Ready for a pull request.'] : []),
    ]);
    return result.ok ? 0 : 1;
  }

  private async answerHook(): Promise<void> {
    const protocol = HOOK_PROTOCOLS.get(this.agent);
    if (!protocol) throw new Error(`There is no agent named "${this.agent}".`);
    const payload = asObject((await import('../../../hook/read-payload.js')).readPayload().value);
    const moment = protocol.momentOf(EVENT, payload);
    const { pullRequestIn } = await import('../../../review/pull-request-command.js');
    const request =
      moment?.kind === 'before-tool'
        ? pullRequestIn({ command: moment.command ?? '', shell: moment.shell })
        : undefined;
    if (!request) return;

    const { cwd = '' } = protocol.describe(EVENT, payload, process.env);
    this.directory = resolve(this.directory, cwd, request.directory);
    const given = { base: request.base ?? this.base, head: request.head };
    const { ok, blockers, warnings } = await (await this.backstory()).guardPullRequest(given);
    const said = [...blockers, ...warnings]
      .map(({ message }) => `Backstory: ${message}`)
      .join('\n');
    if (said) this.out.print(protocol.replyWith(EVENT, ok ? { context: said } : { denial: said }));
  }
}
