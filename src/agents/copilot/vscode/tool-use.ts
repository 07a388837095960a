/** What the tools of VS Code's agent do, as their arguments tell. */
import { asArray, asObject, asString, parseJson, type JsonObject } from '../../../base/json.js';
import { parseFiles, type PatchedFile } from '../../apply-patch.js';

export interface ToolUse {
  tool: string;
  input: JsonObject;
  command?: string;
  reads?: string;
  edits: PatchedFile[];
}

const TERMINAL = /^run_?(in_?terminal|terminal_?command)$/i;
const READ = /^read_?file$/i;
/** Stands for the lines that stay, in a file that another model completes. */
const ELISION = /^.*\.\.\. ?existing code ?\.\.\..*\n?/gm;

export function toolUseOf(name: unknown, given: unknown): ToolUse {
  const tool = asString(name) ?? 'unknown';
  const input = asObject(typeof given === 'string' ? parseJson(given) : given);
  const command = TERMINAL.test(tool) ? (asString(input.command) ?? '') : undefined;
  const reads = READ.test(tool) ? asString(input.filePath) : undefined;
  return { tool, input, command, reads, edits: editsOf(tool, input) };
}

export function filesWritten({ edits }: ToolUse): string[] {
  return edits.flatMap(({ file, movedTo }) => (movedTo ? [file, movedTo] : file));
}

export function textWritten({ edits }: ToolUse): string {
  const texts = edits.flatMap(({ change }) => {
    if (change && 'created' in change) return change.created;
    return change && 'replacements' in change ? change.replacements.map(({ after }) => after) : [];
  });
  return texts.join('\n');
}

function editsOf(tool: string, input: JsonObject): PatchedFile[] {
  const file = asString(input.filePath);
  switch (tool) {
    case 'apply_patch':
      return parseFiles(asString(input.input) ?? '');
    case 'create_file':
    case 'createFile':
      return file
        ? [{ file, op: 'write', change: { created: asString(input.content) ?? '' } }]
        : [];
    case 'replace_string_in_file':
      return replacing(file, input.oldString, input.newString);
    case 'multi_replace_string_in_file':
      return asArray(input.replacements).flatMap((each) =>
        editsOf('replace_string_in_file', asObject(each)),
      );
    case 'insert_edit_into_file':
      return replacing(file, '', asString(input.code)?.replace(ELISION, ''));
    case 'edit_notebook_file':
      return replacing(file, '', [input.newCode].flat().map(asString).join('\n'));
    case 'editFiles':
    case 'edit_files':
      return asArray(input.files).flatMap((each) => {
        const named = asString(each) ?? asString(asObject(each).filePath);
        return named ? { file: named, op: 'edit' as const } : [];
      });
    default:
      return [];
  }
}

function replacing(file: string | undefined, before: unknown, after: unknown): PatchedFile[] {
  const replacement = { before: asString(before) ?? '', after: asString(after) ?? '' };
  return file ? [{ file, op: 'edit', change: { replacements: [replacement] } }] : [];
}
