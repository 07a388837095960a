/** Codex's own account of a finished tool call. Only newer rollouts have these. */
import { fileURLToPath } from 'node:url';
import {
  asArray,
  asCount,
  asNumber,
  asObject,
  asString,
  type JsonObject,
} from '../../base/json.js';
import type { Observation, Origin } from '../../events/observation.js';
import { observePatch, type PatchedFile } from '../apply-patch.js';
import { changeInDiff } from '../unified-diff.js';
import { PATCH_TOOL, SHELL_TOOL } from './hook-protocol.js';
import { commandLineOf, shellIn, firstLineOf } from './tool-calls.js';

/** Undefined for an item that tells of no tool call. */
export function observeItem(
  item: JsonObject,
  origin: Origin,
  cwd: string | undefined,
): Observation[] | undefined {
  switch (item.type) {
    case 'CommandExecution':
    case 'exec_command_end':
      return observeCommand(item, origin, directoryOf(item) ?? cwd);
    case 'FileChange':
    case 'patch_apply_end':
      return observeChanges(item, origin, cwd);
    case 'McpToolCall': {
      const tool = `mcp__${asString(item.server) ?? ''}__${asString(item.tool) ?? ''}`;
      const error =
        item.status === 'failed' ? firstLineOf(asObject(item.error).message) : undefined;
      return [{ ...origin, kind: 'tool', tool, error }];
    }
    case 'WebSearch':
      return [{ ...origin, kind: 'tool', tool: 'web_search', detail: asString(item.query) }];
    default:
      return undefined;
  }
}

function observeCommand(item: JsonObject, origin: Origin, cwd: string | undefined): Observation[] {
  if (item.status === 'declined') {
    return [{ ...origin, kind: 'refusal', by: 'person', tool: SHELL_TOOL }];
  }
  // A command that was killed, as one is that outlives the session, has -1.
  const exit = asCount(item.exit_code) ?? null;
  const { secs, nanos } = asObject(item.duration);
  const command: Observation = {
    ...origin,
    kind: 'command',
    tool: item.source === 'user_shell' ? undefined : SHELL_TOOL,
    cwd,
    command: commandLineOf(item.command),
    shell: shellIn(asArray(item.command)[0], cwd),
    exit,
    output: asString(item.aggregated_output) ?? '',
    ms: asCount(Math.round(asNumber(secs) * 1e3 + asNumber(nanos) / 1e6)),
  };
  const reads = asArray(item.parsed_cmd)
    .map(asObject)
    .flatMap(({ type, path }, position): Observation[] => {
      const file = type === 'read' && exit === 0 && asString(path);
      const id = `${origin.id}:r${position}`;
      return file ? [{ ...origin, id, kind: 'read', tool: SHELL_TOOL, cwd, file }] : [];
    });
  return [command, ...reads];
}

function observeChanges(item: JsonObject, origin: Origin, cwd: string | undefined): Observation[] {
  const files = Object.entries(asObject(item.changes)).map(patchedFile);
  const subject = { tool: PATCH_TOOL, cwd, file: files[0]?.file };
  if (item.status === 'declined') return [{ ...origin, kind: 'refusal', by: 'person', ...subject }];
  if (item.status === 'failed' || item.success === false) {
    return [{ ...origin, kind: 'tool', ...subject, error: firstLineOf(item.stderr) }];
  }
  return observePatch(files, origin, cwd);
}

function patchedFile([file, value]: [string, unknown]): PatchedFile {
  const { type, content, unified_diff: diff, move_path: movedTo } = asObject(value);
  const text = asString(content) ?? '';
  if (type === 'add') return { file, op: 'write', change: { created: text } };
  if (type === 'delete') {
    return { file, op: 'delete', change: { replacements: [{ before: text, after: '' }] } };
  }
  // The diff of a file that was moved ends in a note that says so.
  const hunks = asString(diff)?.replace(/(?<!\n)\n+Moved to: .*$/, '\n');
  return { file, op: 'edit', movedTo: asString(movedTo), change: changeInDiff(hunks) };
}

function directoryOf(item: JsonObject): string | undefined {
  const cwd = asString(item.cwd);
  try {
    return cwd?.startsWith('file:') ? fileURLToPath(cwd) : cwd;
  } catch {
    // It is a URL of another machine.
    return undefined;
  }
}
