import { BackstoryError } from '../../base/errors.js';
import { asObject, asString, isObject, parseJson } from '../../base/json.js';
import { ROLE, type AgentCli } from '../one-shot.js';

export const opencodeCli: AgentCli = {
  name: 'opencode',
  async invocation(run) {
    // It has no switch for all MCP servers, so each is turned off by name.
    const config = parseJson(await run(['debug', 'config', '--pure']));
    if (!isObject(config)) {
      throw new BackstoryError(
        'opencode did not list its MCP servers, so they cannot be turned off.',
        'Check what this prints: opencode debug config',
      );
    }
    const servers = Object.keys(asObject(config.mcp)).map(
      (name) => [name, { enabled: false }] as const,
    );
    const agent = { mode: 'primary', prompt: ROLE, permission: { '*': 'deny' } };
    const settings = {
      share: 'disabled',
      permission: agent.permission,
      mcp: Object.fromEntries(servers),
      agent: { 'backstory-assist': agent },
    };
    return {
      args: [
        ...['run', '--pure', '--format', 'json'],
        ...['--title', 'Backstory', '--agent', 'backstory-assist'],
      ],
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(settings) },
    };
  },
  read(printed) {
    const events = printed.split('\n').map((line) => asObject(parseJson(line)));
    const last = (wanted: string) => asObject(events.findLast(({ type }) => type === wanted));
    return {
      reply: asString(asObject(last('text').part).text),
      problem: asString(asObject(asObject(last('error').error).data).message),
    };
  },
};
