import { Option } from 'clipanion';
import { BackstoryError, UsageError } from '../../../base/errors.js';
import { oneLine } from '../../../base/text.js';
import type { AgentCommand } from '../../../handoff/agent-commands.js';
import type { Handoff } from '../../../handoff/handoff.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { confirm, isAtTerminal } from '../../questions.js';

const OTHERS_SHOWN = 3;
const UNTRUSTED = 'This session is by an author, or from a remote, that you have not trusted.';

export class ResumeCommand extends BackstoryCommand {
  static override paths = [['resume']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.work,
    description: "Carry on a session, yours or a teammate's, in any agent",
    details: `
      Prints a brief: the goal, decisions, corrections, files, the state of the tests and open work.
      A branch stands for the latest session on it. Whatever follows -- is passed to the agent.
      With --json nothing is started, and "start" holds the command that would be.`,
    examples: [
      ['Read the brief, or paste it anywhere', 'backstory resume 3f2a'],
      ["Continue a teammate's branch in Codex", 'backstory resume fix/rounding --agent codex'],
      ['Reopen it in the agent that ran it here', 'backstory resume 3f2a --native'],
    ],
  });

  target = Option.String({ name: 'id|branch' });
  agent = Option.String('--agent', { description: 'Start this agent with the brief' });
  native = Option.Boolean('--native', false, {
    description: "Use the agent's own resume, which needs its transcript on this machine",
  });
  fetch = Option.Boolean('--fetch', true, {
    description: "Fetch teammates' sessions first; --no-fetch works offline",
  });
  yes = Option.Boolean('-y,--yes', false, {
    description: 'Start with the brief and ask nothing, even if the session is not trusted',
  });
  agentArguments = Option.Rest({ name: 'agent arguments' });

  protected async run(): Promise<number> {
    const { agent, native, agentArguments } = this;
    if (agentArguments.length > 0 && agent === undefined && !native) {
      throw new UsageError(
        `resume takes one session or branch, and was also given "${agentArguments.join(' ')}".`,
        'To start an agent, name it with --agent.',
      );
    }
    const { starterOf } = await import('../../../handoff/agent-commands.js');
    const { handoff } = await import('../../../handoff/handoff.js');
    const starter = agent === undefined || native ? undefined : starterOf(agent);
    const backstory = await this.backstory();
    const found = await handoff(backstory, this.target, { fetch: this.fetch, ...this.network });
    if (!found.trusted) this.warn(UNTRUSTED);

    // Some agents run a repository's hooks only when they are started at its root.
    const chosen = native
      ? this.nativeOf(found)
      : starter?.(found.brief, backstory.repository.requireWorkTree());
    if (chosen && !this.json) return this.start(found, chosen);
    this.report({ ...found, start: chosen && this.withArguments(chosen) }, () => [found.brief]);
    if (!this.json) this.context.err.print(notesOn(found));
    return 0;
  }

  private nativeOf({ agent, native }: Handoff): AgentCommand {
    if (this.agent !== undefined && this.agent !== agent) {
      throw new UsageError(`Only ${agent} can reopen this session.`, 'Leave out --native.');
    }
    if (native) return native;
    throw new BackstoryError(
      `${agent} has no transcript of this session on this machine, or its directory is gone.`,
      `Start it with the brief: backstory resume ${shellWord(this.target)} --agent ${agent}`,
    );
  }

  private async start(found: Handoff, given: AgentCommand): Promise<number> {
    const { err } = this.context;
    const asks = !this.native && !this.yes;
    let command = given;
    err.progress('');
    if (asks && !found.trusted) {
      err.print('', found.brief, '');
      if (!(await confirm('Give this to the agent?'))) return this.declined();
    } else if (asks && found.native && found.agent === this.agent && isAtTerminal()) {
      const question = 'Its own transcript is still here. Reopen that, in place of the brief?';
      if (await confirm(question)) command = found.native;
    }
    err.print(`Continuing ${found.id}: ${oneLine(found.intent)}`);
    if (command !== found.native) err.print(notesOn(found));
    // The agent may run for hours, and nothing more is read.
    (await this.repository()).close();
    return (await import('../../run-agent.js')).runAgent(this.withArguments(command));
  }

  private withArguments(command: AgentCommand): AgentCommand {
    return { ...command, args: [...this.agentArguments, ...command.args] };
  }
}

function notesOn({ native, others, branch, checkedOut }: Handoff): string[] {
  const notes = [];
  if (branch && branch !== checkedOut) {
    notes.push(`It was on another branch. To work there: git switch ${shellWord(branch)}`);
  }
  if (native) {
    const line = [native.program, ...native.args].map(shellWord).join(' ');
    const move = native.cwd === process.cwd() ? '' : `cd ${shellWord(native.cwd)} && `;
    notes.push(
      `Its own transcript is still here. To reopen that, add --native, or run: ${move}${line}`,
    );
  }
  if (others.length > 0) notes.push('Other sessions on this branch:');
  for (const { id, end, intent } of others.slice(0, OTHERS_SHOWN)) {
    notes.push(oneLine(`- ${id} ${end.slice(0, 10)} ${intent}`));
  }
  return notes;
}

function shellWord(given: string): string {
  const word = oneLine(given);
  return /^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
