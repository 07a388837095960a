/** How each agent CLI is made to answer one prompt, with no tool, hook or MCP server. */
import { BackstoryError } from '../git/errors.js';
import { asArray, asObject, asString, isObject, parseJson } from '../model/json.js';

export interface Invocation {
  args: string[];
  env?: Record<string, string>;
  /** Settings to put in the otherwise empty folder that it runs in. */
  files?: Record<string, object>;
}

export interface AgentCli {
  name: string;
  /** `run` starts the same program in that folder, and gives what it printed. */
  invocation(run: (args: string[]) => Promise<string>): Invocation | Promise<Invocation>;
  /** The model's words, or the CLI's complaint, in what it printed. */
  read(printed: string): { reply?: string; problem?: string };
}

const ROLE = 'You analyse records of coding sessions, and answer with one JSON object.';

const claude: AgentCli = {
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

const gemini: AgentCli = {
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

const opencode: AgentCli = {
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

/** In the order in which they are looked for. */
export const AGENT_CLIS: readonly AgentCli[] = [claude, gemini, opencode];

/** Text in a session could steer a model that has tools. */
export const REFUSED_CLIS: ReadonlyMap<string, string> = new Map([
  ['codex', 'it has no switch that turns all of its tools off'],
  ['amp', 'no way is known to turn off all of its tools, plugins and MCP servers'],
]);
