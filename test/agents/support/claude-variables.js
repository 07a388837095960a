/** With these, Claude Code needs no account and calls nobody but its model. */
export const QUIET_CLAUDE = {
  ANTHROPIC_API_KEY: 'dummy',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  // On a busy machine, its first request would not wait for the MCP server.
  CLAUDE_CODE_MCP_STARTUP_WAIT_MS: '60000',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_ERROR_REPORTING: '1',
  DISABLE_TELEMETRY: '1',
  SHELL: '/bin/bash',
};
