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

  protected override readonly runsUnattended = true;

  protected async run(): Promise<void> {
    const { serve } = await import('../../mcp/server.js');
    const onWarning = (warning: string) => this.warn(warning);
    await serve({ directory: this.directory, version: PACKAGE_VERSION, onWarning });
  }
}
