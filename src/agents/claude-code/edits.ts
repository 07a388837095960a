import { asArray, asCount, asObject, asString, type JsonObject } from '../../base/json.js';
import type { Change, Hunk } from '../../events/observation.js';

export const EDIT_TOOLS = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);

/** Sub-agents' results come without a patch, so their change is told from the call's input. */
export function changeOf(tool: string, input: JsonObject, response: JsonObject): Change {
  const hunks = asArray(response.structuredPatch).map(hunkOf);
  if (hunks.length > 0) return { hunks };
  if (tool === 'Write') return { created: asString(input.content) ?? '' };
  const edits = tool === 'MultiEdit' ? asArray(input.edits).map(asObject) : [input];
  return {
    replacements: edits.map((edit) => ({
      before: asString(edit.old_string) ?? '',
      after: asString(edit.new_string) ?? asString(edit.new_source) ?? '',
    })),
  };
}

function hunkOf(value: unknown): Hunk {
  const hunk = asObject(value);
  return {
    oldStart: asCount(hunk.oldStart) ?? 0,
    oldLines: asCount(hunk.oldLines) ?? 0,
    newStart: asCount(hunk.newStart) ?? 0,
    newLines: asCount(hunk.newLines) ?? 0,
    lines: asArray(hunk.lines).filter((line) => typeof line === 'string'),
  };
}
