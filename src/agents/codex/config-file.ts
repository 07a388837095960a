/** Codex's `config.toml`, the user's or a project's. */
import { parse, TomlError } from 'smol-toml';
import { UnusableSettings } from '../../base/errors.js';
import { asObject, type JsonObject } from '../../base/json.js';
import { readIfPresent } from '../../base/private-files.js';
import { MCP_SERVER, PROGRAM, type TextSettingsFile } from '../hook-setup.js';
import { withBlock } from '../settings/marked-block.js';

const SERVER = [
  `[mcp_servers.${PROGRAM}]`,
  `command = "${MCP_SERVER.command}"`,
  `args = ${JSON.stringify(MCP_SERVER.args)}`,
  // Codex starts a server with hardly any of its own environment.
  'env_vars = ["BACKSTORY_HOME"]',
  // Otherwise the tools that write fail wherever Codex cannot ask.
  'default_tools_approval_mode = "approve"',
];

/** Empty when the file is missing or is not TOML. */
export function readConfig(path: string): JsonObject {
  const settings = parseToml(readIfPresent(path) ?? '');
  return settings instanceof TomlError ? {} : settings;
}

export function mcpFile(path: string): TextSettingsFile {
  return { path, adding, removing: (text, name) => withServer(text, undefined, name) };
}

function adding(text: string | undefined, name: string): string {
  const unusable = (problem: string) =>
    new UnusableSettings(problem, `Correct ${name}, which was left as it is.`);

  const theirs = parseToml(withServer(text ?? '', undefined, name));
  const whole = parseToml(text ?? '');
  if (whole instanceof TomlError) throw unusable(`${name}, line ${whole.line}: this is not TOML.`);
  if (!(theirs instanceof TomlError) && asObject(asObject(theirs.mcp_servers)[PROGRAM]).command) {
    throw unusable(`${name} already has a server named "${PROGRAM}".`);
  }
  const added = withServer(text ?? '', SERVER, name);
  if (parseToml(added) instanceof TomlError) {
    throw unusable(`${name} sets mcp_servers in a form that no table can be added to.`);
  }
  return added;
}

function withServer(text: string, lines: readonly string[] | undefined, name: string): string {
  return withBlock(text, 'mcp', lines, name, (words) => `# ${words}`);
}

function parseToml(text: string): JsonObject | TomlError {
  try {
    return parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (error instanceof TomlError) return error;
    throw error;
  }
}
