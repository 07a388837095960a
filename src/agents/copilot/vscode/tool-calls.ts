import { asString } from '../../../base/json.js';
import { shortId } from '../../../events/event-id.js';
import type { Observation, Origin } from '../../../events/observation.js';
import { observePatch } from '../../apply-patch.js';
import { shellOfSystem } from '../../shell-in-use.js';
import type { ToolUse } from './tool-use.js';

export interface ToolCall extends ToolUse {
  origin: Origin;
  cwd: string | undefined;
}

const DETAIL_FIELDS = ['description', 'query', 'explanation'];
const SKIPPED = /^The user (chose to skip|denied|rejected|cancell?ed)/;
const REWORDED =
  /^Note: The (tool simplified|user manually edited) the command to `(.*?)`(?:,| \(terminal ID)[^\n]*\n?/s;
const STATUS_LINE = /\n*Command exited with code (\d+)\s*$/;
const EDIT_FAILED =
  /^(ERROR|Error\b|String replacement failed|Applying patch failed|Input and output are identical|File .* (already exists|does not exist))/;
const EDITED = /The following files were successfully edited:\s*\n((?:.+\n?)+)/;

/** Hooks get an id with an ending that the transcript leaves off. */
export function idOfCall(given: unknown): string | undefined {
  const id = asString(given)?.split('__vscode-', 1)[0];
  return id && shortId(id);
}

/** `response` is what the model was told. The transcript does not have it. */
export function observeResult(call: ToolCall, response: string): Observation[] {
  const { origin, tool, cwd, command, reads, edits } = call;
  if (SKIPPED.test(response)) return [observeRefusal(call, 'person')];
  if (command !== undefined) return [observeCommand(call, command, response)];
  if (reads) return [{ ...origin, kind: 'read', tool, cwd, file: reads }];
  if (edits.length === 0) return [{ ...origin, kind: 'tool', ...subjectOf(call) }];

  const edited = EDITED.exec(response)?.[1]?.toLowerCase();
  if (edited === undefined && EDIT_FAILED.test(response)) return [observeFailure(call, response)];
  // Of several replacements, each may fail by itself.
  const mayBePartial = tool.startsWith('multi_') && edited !== undefined;
  const isApplied = ({ file }: { file: string }) =>
    !mayBePartial || edited.includes(file.split(/[\\/]/).at(-1)?.toLowerCase() ?? '');
  const numbered = observePatch(edits, origin, cwd).filter(isApplied);
  // The first has the call's own id, which is all that a failure or a refusal has.
  return numbered.map((edit, position) => ({ ...edit, tool, id: position ? edit.id : origin.id }));
}

/** The lines after the first may quote a file that must not be stored. */
export function observeFailure(call: ToolCall, message: string): Observation {
  const [error] = message.split('\n', 1);
  return { ...call.origin, kind: 'tool', ...subjectOf(call), error };
}

export function observeRefusal(call: ToolCall, by: 'person' | 'policy'): Observation {
  return { ...call.origin, kind: 'refusal', by, ...subjectOf(call), detail: call.command };
}

function observeCommand({ origin, tool, cwd }: ToolCall, asked: string, response: string) {
  const [note = '', author, reworded = asked] = REWORDED.exec(response) ?? [];
  const text = response.slice(note.length);
  // Only a failure is stated, and only by a terminal with shell integration.
  const status = STATUS_LINE.exec(text);
  const command = author === 'user manually edited' ? reworded.trim() : asked;
  const ran = {
    command,
    shell: shellOfSystem(cwd),
    exit: status ? Number(status[1]) : null,
    output: text.slice(0, status?.index),
  };
  return { ...origin, kind: 'command' as const, tool, cwd, ...ran };
}

function subjectOf({ tool, cwd, input, reads, edits }: ToolCall) {
  const detail = DETAIL_FIELDS.map((name) => asString(input[name])).find(Boolean);
  return { tool, cwd, file: reads ?? edits[0]?.file, detail };
}
