import { Option } from 'clipanion';
import { UsageError } from '../../../base/errors.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

/** Describes the hook entry. Real calls are answered in src/hook, before clipanion is loaded. */
export class LogCommand extends BackstoryCommand {
  static override paths = [['log']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.record,
    description: "Take one event from an agent's hook",
    details: `
      Agents run this, with the hook's JSON payload on standard input.
      It always exits 0. A payload that cannot be recorded is set aside, and doctor reports it.`,
    examples: [['Record a payload by hand', 'backstory log PostToolUse < payload.json']],
  });

  event = Option.String({ name: 'HookEvent', required: false });
  agent = Option.String('--agent', { description: 'Whose payload it is; claude-code by default' });
  from = Option.String('--from', { description: 'The settings that hold the hook; init sets it' });

  protected run(): Promise<void> {
    throw new UsageError(
      'log is the entry for hooks, and needs the name of an event.',
      'To see the recorded sessions: backstory list',
    );
  }
}
