import { asObject, asString, parseJson } from '../../base/json.js';
import { ROLE, type AgentCli } from '../one-shot.js';

export const geminiCli: AgentCli = {
  name: 'gemini',
  invocation: () => ({
    args: [
      ...['-p', ROLE, '--output-format', 'json', '--extensions', 'none'],
      // An empty list would allow every server.
      ...['--allowed-mcp-server-names', 'backstory-allows-none'],
    ],
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    files: { '.gemini/settings.json': { hooksConfig: { enabled: false }, tools: { core: [] } } },
  }),
  read(printed) {
    const { response, error } = asObject(parseJson(printed));
    return { reply: asString(response), problem: asString(asObject(error).message) };
  },
};
