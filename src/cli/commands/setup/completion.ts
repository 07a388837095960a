import { Option } from 'clipanion';
import { choice } from '../../../base/choice.js';
import { oneLine } from '../../../base/text.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

const SHELLS = ['bash', 'zsh', 'fish'] as const;
const DESCRIPTION_LENGTH = 70;

export class CompletionCommand extends BackstoryCommand {
  static override paths = [['completion']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.setUp,
    description: "Print the script for your shell's tab completion",
    details: 'It completes commands, flags, their values, and the ids of sessions and learnings.',
    examples: [
      ['In ~/.bashrc', 'eval "$(backstory completion bash)"'],
      ['In ~/.zshrc, after compinit', 'eval "$(backstory completion zsh)"'],
      ['In ~/.config/fish/config.fish', 'backstory completion fish | source'],
    ],
  });

  shell = Option.String({ name: SHELLS.join('|') });

  protected async run(): Promise<void> {
    const shell = choice('shell', this.shell, SHELLS);
    const script = (await import('../../completion/scripts.js')).COMPLETION_SCRIPTS[shell];
    this.report({ shell, script }, () => [script]);
  }
}

/** What the completion scripts call. It is in no help, since it is not for people. */
export class CompleteCommand extends BackstoryCommand {
  static override paths = [['complete']];

  typed = Option.Rest();

  protected async run(): Promise<void> {
    const { candidatesFor } = await import('../../completion/candidates.js');
    const candidates = await candidatesFor(this.typed, this.context.commands);
    this.report(candidates, () =>
      candidates.map(({ value, description }) =>
        `${value}\t${oneLine(description.slice(0, 500), DESCRIPTION_LENGTH)}`.trimEnd(),
      ),
    );
  }
}
