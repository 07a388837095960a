import { Option } from 'clipanion';
import { BackstoryCommand, CATEGORY } from '../command.js';

declare const PACKAGE_VERSION: string;

export class McpCommand extends BackstoryCommand {
  static override paths = [['mcp']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Serve search, learnings and the ledger to an agent, over MCP',
    details: 'The agent starts it, and talks to it on standard input. init registers it.',
    examples: [['Register it for this clone alone', 'claude mcp add backstory -- backstory mcp']],
  });

  from = Option.String('--from', {
    description: 'The settings that hold the server; init sets it',
  });

  protected override readonly runsUnattended = true;

  protected async run(): Promise<void> {
    const { serve } = await import('../../mcp/server.js');
    const onWarning = (warning: string) => this.warn(warning);
    const { directory, from: origin } = this;
    await serve({ directory, origin, version: PACKAGE_VERSION, onWarning });
  }
}
