import { asString } from '../../base/json.js';
import type { Change, Observation, Origin } from '../../events/observation.js';
import { observePatch, parseFiles } from '../apply-patch.js';
import { changeInDiff } from '../unified-diff.js';
import { filesOf, readShellResult, type ToolUse } from './tool-use.js';

export interface ToolCall extends ToolUse {
  origin: Origin;
  cwd: string | undefined;
  /** The person ran it, in shell mode. */
  isPersons?: boolean;
}

export interface Result {
  /** What the model was told. */
  text: string;
  /** What the person was shown. For an edit it is the diff. */
  detail?: string;
  exit?: number;
  ms?: number;
}

const DETAIL_FIELDS = ['description', 'pattern', 'query', 'url', 'skill'];

export function observeResult(call: ToolCall, result: Result): Observation[] {
  const { origin, tool, cwd, command, patch, file, action } = call;
  if (command !== undefined) {
    const { exit, output } = readShellResult(result.text);
    const ran = { command, cwd, exit: result.exit ?? exit, output, ms: result.ms };
    return [{ ...origin, kind: 'command', tool: call.isPersons ? undefined : tool, ...ran }];
  }
  if (patch) return observePatch(parseFiles(patch), origin, cwd);
  if (!file || !action) return [{ ...origin, kind: 'tool', ...subjectOf(call) }];
  if (action === 'read') return [{ ...origin, kind: 'read', tool, cwd, file }];
  return [{ ...origin, kind: 'edit', tool, cwd, file, op: action, change: changeOf(call, result) }];
}

/** The lines after the first may quote a file that must not be stored. */
export function observeFailure(call: ToolCall, message: string | undefined): Observation {
  const error = message?.split('\n', 1)[0] || 'failed';
  return { ...call.origin, kind: 'tool', ...subjectOf(call), error };
}

export function subjectOf(call: ToolCall) {
  const detail = DETAIL_FIELDS.map((name) => asString(call.input[name])).find(Boolean);
  return { tool: call.tool, cwd: call.cwd, file: filesOf(call)[0], detail };
}

/** The arguments may hold only part of a line, and the diff has whole ones. */
function changeOf({ action, input }: ToolCall, { detail = '' }: Result): Change {
  if (action === 'write') return { created: asString(input.file_text) ?? '' };
  const [before = '', after = ''] = [asString(input.old_str), asString(input.new_str)];
  const hunks = detail.slice(Math.max(0, detail.indexOf('\n@@ ')));
  return changeInDiff(hunks) ?? { replacements: [{ before, after }] };
}
