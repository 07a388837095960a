import { fileURLToPath } from 'node:url';
import { asArray, asCount, asObject, asString, type JsonObject } from '../../base/json.js';
import { resolveFrom } from '../../base/portable-paths.js';
import type { Observation, Origin } from '../../events/observation.js';
import { changeInDiff } from '../unified-diff.js';

const SHELL_TOOLS = ['Bash', 'shell_command'];
const READING_TOOLS = ['Read', 'read_file'];
const DETAIL_FIELDS = ['description', 'pattern', 'filePattern', 'query', 'url'];
const FINAL_STATUSES: unknown[] = ['done', 'error', 'cancelled', 'rejected-by-user'];
const PATCH_OPERATIONS = new Map<unknown, 'write' | 'delete'>([
  ['add', 'write'],
  ['delete', 'delete'],
]);

/** Amp names files by path or by URL. */
export function pathOf(value: unknown): string | undefined {
  const text = asString(value);
  try {
    return text?.startsWith('file:') ? fileURLToPath(text) : text;
  } catch {
    return undefined;
  }
}

export function observeToolRun(
  call: JsonObject,
  run: JsonObject,
  origin: Origin,
  cwd: string | undefined,
): Observation[] {
  if (!FINAL_STATUSES.includes(run.status)) return [];
  const tool = asString(call.name) ?? 'unknown';
  const input = asObject(call.input);
  const result = asObject(run.result);
  const file = pathOf(input.path);
  const detail = DETAIL_FIELDS.map((name) => asString(input[name])).find(Boolean);
  const common = { ...origin, tool, cwd };
  const error = run.status === 'error' ? errorOf(run) : undefined;

  if (run.status === 'rejected-by-user') {
    return [{ ...common, kind: 'refusal', by: 'person', file, detail }];
  }
  if (SHELL_TOOLS.includes(tool)) {
    const folder = asString(input.cwd ?? input.workdir);
    return [
      {
        ...common,
        kind: 'command',
        cwd: cwd && folder ? resolveFrom(cwd, folder) : cwd,
        command: asString(input.cmd ?? input.command) ?? '',
        exit: asCount(result.exitCode) ?? null,
        errored: error !== undefined,
        output: asString(result.output) ?? asString(run.result) ?? error ?? '',
      },
    ];
  }
  const seen = run.status === 'done' ? fileWork(common, file, input, result) : [];
  // The lines after an error's first may quote a file that must not be stored.
  const firstLine = error?.split('\n', 1)[0];
  return seen.length > 0 ? seen : [{ ...common, kind: 'tool', file, detail, error: firstLine }];
}

function fileWork(
  common: Origin & { tool: string; cwd: string | undefined },
  file: string | undefined,
  input: JsonObject,
  result: JsonObject,
): Observation[] {
  const { tool } = common;
  const edit = { ...common, kind: 'edit' } as const;
  if (tool === 'apply_patch') {
    return asArray(result.files)
      .map(asObject)
      .flatMap(({ uri, path, type, diff }, position) => {
        const patched = pathOf(uri ?? path);
        const op = PATCH_OPERATIONS.get(type) ?? 'edit';
        const id = `${common.id}:${position}`;
        return patched ? { ...edit, id, file: patched, op, change: changeInDiff(diff) } : [];
      });
  }
  if (!file) return [];
  if (READING_TOOLS.includes(tool)) return [{ ...common, kind: 'read', file }];
  if (tool === 'delete_file') return [{ ...edit, file, op: 'delete' }];
  if (tool === 'create_file') {
    return [{ ...edit, file, op: 'write', change: { created: asString(input.content) ?? '' } }];
  }
  if (tool !== 'edit_file') return [];
  const asked = { before: asString(input.old_str) ?? '', after: asString(input.new_str) ?? '' };
  const diff = asString(result.diff)?.replace(/^```diff\n|\n```\s*$/g, '');
  return [{ ...edit, file, op: 'edit', change: changeInDiff(diff) ?? { replacements: [asked] } }];
}

function errorOf({ error, result }: JsonObject): string {
  return asString(asObject(error).message) ?? asString(error) ?? asString(result) ?? 'failed';
}
