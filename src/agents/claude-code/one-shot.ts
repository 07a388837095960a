import { asArray, asObject, asString, parseJson } from '../../base/json.js';
import { ROLE, type AgentCli } from '../one-shot.js';

export const claudeCli: AgentCli = {
  name: 'claude',
  invocation: () => ({
    args: [
      ...['-p', '--output-format', 'json', '--system-prompt', ROLE],
      ...['--tools', '', '--strict-mcp-config', '--no-session-persistence'],
      ...['--settings', JSON.stringify({ disableAllHooks: true })],
    ],
  }),
  read(printed) {
    // With the user's `verbose` setting it prints every message, and the result last.
    const output = parseJson(printed);
    const { result, is_error: failed } = asObject(asArray(output).at(-1) ?? output);
    return failed ? { problem: asString(result) } : { reply: asString(result) };
  },
};
