/** Codex's `config.toml`, the user's or a project's. */
import { join } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { UnusableSettings } from '../../base/errors.js';
import { asObject, type JsonObject } from '../../base/json.js';
import { readIfPresent } from '../../base/private-files.js';
import type { PersonalOrigin } from '../../config/personal-setup.js';
import { serverCommand } from '../hook-command.js';
import { PROGRAM, type TextSettingsFile } from '../hook-setup.js';
import { withBlock } from '../settings/marked-block.js';
import { codexHome } from './home.js';

function serverLines(origin: PersonalOrigin): string[] {
  const { command, args } = serverCommand(origin);
  return [
    `[mcp_servers.${PROGRAM}]`,
    `command = "${command}"`,
    `args = ${JSON.stringify(args)}`,
    // Codex starts a server with hardly any of its own environment.
    'env_vars = ["BACKSTORY_HOME"]',
    // Otherwise the tools that write fail wherever Codex cannot ask.
    'default_tools_approval_mode = "approve"',
  ];
}

export function userConfig(): string {
  return join(codexHome(), 'config.toml');
}

/** Empty when the file is missing or is not TOML. */
export function readConfig(path: string): JsonObject {
  const settings = parseToml(readIfPresent(path) ?? '');
  return settings instanceof TomlError ? {} : settings;
}

export function mcpFile(path: string, origin: PersonalOrigin): TextSettingsFile {
  return {
    path,
    adding: (text, name) => adding(text, serverLines(origin), name),
    removing: (text, name) => withServer(text, undefined, name),
  };
}

function adding(text: string | undefined, server: readonly string[], name: string): string {
  const unusable = (problem: string) =>
    new UnusableSettings(problem, `Correct ${name}, which was left as it is.`);

  const theirs = parseToml(withServer(text ?? '', undefined, name));
  const whole = parseToml(text ?? '');
  if (whole instanceof TomlError) throw unusable(`${name}, line ${whole.line}: this is not TOML.`);
  if (!(theirs instanceof TomlError) && asObject(asObject(theirs.mcp_servers)[PROGRAM]).command) {
    throw unusable(`${name} already has a server named "${PROGRAM}".`);
  }
  const added = withServer(text ?? '', server, name);
  if (parseToml(added) instanceof TomlError) {
    throw unusable(`${name} sets mcp_servers in a form that no table can be added to.`);
  }
  return added;
}

function withServer(text: string, lines: readonly string[] | undefined, name: string): string {
  return withBlock(withOthersOutside(text), 'mcp', lines, name, (words) => `# ${words}`);
}

/**
 * Codex puts a new table, such as a folder's trust, before a comment that ends the file. That is
 * inside our block, so the block's end is moved back to where our own table ends.
 */
function withOthersOutside(text: string): string {
  const block = /^(# backstory:mcp:start\r?\n[^]*?)^(# backstory:mcp:end)(\r?\n|$)/m;
  return text.replace(block, (whole, inside: string, end: string) => {
    const other = new RegExp(String.raw`^(\r?\n)*\[(?!mcp_servers\.${PROGRAM}[.\]])`, 'm').exec(
      inside,
    );
    if (!other) return whole;
    const lineEnd = inside.includes('\r\n') ? '\r\n' : '\n';
    return inside.slice(0, other.index) + end + lineEnd + inside.slice(other.index);
  });
}

function parseToml(text: string): JsonObject | TomlError {
  try {
    return parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (error instanceof TomlError) return error;
    throw error;
  }
}
