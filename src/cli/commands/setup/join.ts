import { Option } from 'clipanion';
import { existsSync } from 'node:fs';
import type { Backstory } from '../../../api/backstory.js';
import { BackstoryError } from '../../../base/errors.js';
import { installedModelPath } from '../../../config/embeddings.js';
import { passes } from '../../../health/runner.js';
import { changeLines } from '../../../render/init.js';
import { verdictLines } from '../../../render/join.js';
import { sharedLines } from '../../../render/share.js';
import { fetchedLines } from '../../../render/sync.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { confirm, requireTerminal } from '../../questions.js';
import { agreeToShare } from '../share/agree.js';
import { installWithProgress } from './embeddings.js';

const MODEL_QUESTION = 'Download a model (394 MB), so that search and recall also go by meaning?';

export class JoinCommand extends BackstoryCommand {
  static override paths = [['join']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.setUp,
    description: 'Take part in a repository that your team has set up',
    details: `
      It sets up your agents, fetches what the team has shared, shows what you would publish and asks,
      offers the embedding model, and checks itself. A session is then published once its code is
      pushed. It is safe to run again, and keeps a consent that you have given before.`,
    examples: [
      ['In a fresh clone', 'backstory join'],
      ['With no questions, and no download', 'backstory join --yes'],
      [
        'Where the sessions have a repository of their own',
        'backstory join git@example.com:shop-memory.git',
      ],
    ],
  });

  target = Option.String({ name: 'remote|url', required: false });
  agents = Option.Array('--agent', [], { description: 'This agent, in place of those detected' });
  yes = Option.Boolean('-y,--yes', false, { description: 'Agree to share, and download nothing' });

  protected async run(): Promise<number> {
    const backstory = await this.backstory();
    backstory.requirePerson('join');
    if (!this.yes) requireTerminal();
    const { repository } = backstory;
    const { remoteToJoin } = await import('../../../install/join.js');
    const { target, isSharing } = await remoteToJoin(repository, this.target);

    const { setUpThisClone } = await import('../../../install/this-clone.js');
    const setup = await setUpThisClone(repository, { agents: this.agents });
    this.tell([...changeLines(setup), '']);
    this.warn(...setup.warnings);

    const fetch = { remote: target, fetchOnly: true, ...this.network };
    const fetched = await backstory.sync({ ...fetch, trust: this.target !== undefined });
    this.tell([...fetchedLines(fetched), '']);
    if (isSharing) this.tell([`You already share with ${target}, and that stays as it is.`, '']);
    const sharing = isSharing ? undefined : await this.share(backstory, target);
    const model = await this.offerModel();

    const { doctor } = await import('../../../health/doctor/doctor.js');
    const { checks } = await doctor(repository, () => backstory.flush());
    // An agent asks for its approval when it is next started, which is a step and no failure.
    const ok = passes(
      checks.filter(({ fix }) => !setup.agents.some(({ trustStep }) => trustStep === fix)),
    );
    const result = { ok: ok && fetched.ok, setup, fetched, sharing, model, checks };
    this.report(result, () => verdictLines(result, this.out.colours));
    return result.ok ? 0 : 1;
  }

  private async share(backstory: Backstory, target: string) {
    const tell = (lines: readonly string[]) => this.tell(lines);
    const conversation = { tell, asks: !this.yes, offersPushedOnly: true };
    const agreed = await agreeToShare(backstory, target, this.network, conversation);
    const result = agreed && (await backstory.share(target, agreed));
    tell([
      ...(result
        ? sharedLines(result)
        : ["You publish nothing, and still get the team's lessons."]),
      '',
    ]);
    return result;
  }

  /** A download that fails must not undo the rest. */
  private async offerModel() {
    if (this.yes || existsSync(installedModelPath()) || !(await confirm(MODEL_QUESTION)))
      return undefined;
    try {
      const installed = await installWithProgress(undefined, this.directory, this.context.err);
      this.tell([`Installed ${installed.model}.`, '']);
      return installed;
    } catch (error) {
      if (!(error instanceof BackstoryError)) throw error;
      this.warn(`${error.message} To try again: backstory embeddings install`);
      return undefined;
    }
  }
}
