import {
  asArray,
  asCount,
  asNumber,
  asObject,
  asString,
  type JsonObject,
} from '../../base/json.js';
import { resolveFrom } from '../../base/portable-paths.js';
import type { Change, Observation, Origin } from '../../events/observation.js';
import { isOwnDenial } from '../../events/own-denial.js';
import { shellOfSystem } from '../shell-in-use.js';
import { changeInDiff } from '../unified-diff.js';
import { NOTES_TAG } from './plugin.js';

interface Setting {
  origin: Origin;
  cwd: string | undefined;
  /** The person ran it, in shell mode. */
  isPersons: boolean;
}

interface Call extends Setting {
  tool: string;
  input: JsonObject;
  state: JsonObject;
  metadata: JsonObject;
}

const DETAIL_FIELDS = ['description', 'pattern', 'query', 'url', 'name'];
const PERSON_REFUSED = /^(?:Error: )?The user (?:rejected permission|dismissed this question)/;
const POLICY_REFUSED = /^(?:Error: )?The user has specified a rule/;
const FEEDBACK = /with the following feedback: (.*\S)/s;
const OUR_NOTES = new RegExp(`\n\n<${NOTES_TAG}>\n.*</${NOTES_TAG}>`, 's');
const PATCH_OPERATIONS = new Map<unknown, 'write' | 'delete'>([
  ['add', 'write'],
  ['delete', 'delete'],
]);

export function observeToolPart(part: JsonObject, setting: Setting): Observation[] {
  const state = asObject(part.state);
  const call: Call = {
    ...setting,
    tool: asString(part.tool) ?? 'unknown',
    input: asObject(state.input),
    state,
    metadata: asObject(state.metadata),
  };
  if (state.status === 'error') return observeFailure(call);
  return state.status === 'completed' ? observeResult(call) : [];
}

function observeResult(call: Call): Observation[] {
  const { origin, tool, cwd, input, metadata } = call;
  const file = asString(input.filePath);
  if (tool === 'bash') return [commandOf(call)];
  if (tool === 'apply_patch' && Array.isArray(metadata.files)) return patchedFiles(call);
  if (file && tool === 'read') return [{ ...origin, kind: 'read', tool, cwd, file }];
  if (file && ['edit', 'multiedit', 'write'].includes(tool)) {
    const op = tool === 'write' ? 'write' : 'edit';
    const change = changeInDiff(metadata.diff) ?? changeAskedFor(call);
    return [{ ...origin, kind: 'edit', tool, cwd, file, op, change }];
  }
  const answer = tool === 'question' ? typedAnswers(call) : '';
  return [{ ...origin, kind: 'tool', ...describe(call) }, ...wordsOf(origin, answer, 'answer')];
}

function observeFailure(call: Call): Observation[] {
  const { origin, tool, state, metadata } = call;
  const text = asString(state.error) ?? 'failed';
  if (PERSON_REFUSED.test(text)) {
    const words = wordsOf(origin, FEEDBACK.exec(text)?.[1] ?? '', 'refusal');
    return [{ ...origin, kind: 'refusal', by: 'person', ...describe(call) }, ...words];
  }
  if (POLICY_REFUSED.test(text) || isOwnDenial(text)) {
    return [{ ...origin, kind: 'refusal', by: 'policy', ...describe(call) }];
  }
  const wasStopped = metadata.interrupted === true || text === 'Tool execution aborted';
  if (wasStopped && tool === 'bash') return [commandOf(call)];
  // The lines after the first quote the file, which may be one that must not be stored.
  const error = wasStopped ? undefined : text.split('\n', 1)[0];
  return [{ ...origin, kind: 'tool', ...describe(call), error }];
}

/** A command that fails still has the status `completed`. */
function commandOf({ origin, tool, cwd, input, state, metadata, isPersons }: Call): Observation {
  const { start, end } = asObject(state.time);
  const workdir = asString(input.workdir);
  return {
    ...origin,
    kind: 'command',
    tool: isPersons ? undefined : tool,
    cwd: cwd && workdir ? resolveFrom(cwd, workdir) : cwd,
    command: asString(input.command) ?? '',
    shell: shellOfSystem(cwd),
    exit: asCount(metadata.exit) ?? null,
    output: (asString(state.output) ?? '').replace(OUR_NOTES, ''),
    ms: asCount(asNumber(end) - asNumber(start)),
  };
}

function patchedFiles({ origin, tool, cwd, metadata }: Call): Observation[] {
  return asArray(metadata.files)
    .map(asObject)
    .flatMap((patched, position): Observation[] => {
      const file = asString(patched.filePath);
      if (!file) return [];
      const edit = { ...origin, id: `${origin.id}:${position}`, kind: 'edit', tool, cwd } as const;
      const change = changeInDiff(patched.patch ?? patched.diff);
      const movedTo = asString(patched.movePath);
      if (!movedTo) {
        return [{ ...edit, file, op: PATCH_OPERATIONS.get(patched.type) ?? 'edit', change }];
      }
      return [
        { ...edit, id: `${edit.id}:from`, file, op: 'delete' },
        { ...edit, file: movedTo, op: 'write', change },
      ];
    });
}

function changeAskedFor({ tool, input }: Call): Change {
  if (tool === 'write') return { created: asString(input.content) ?? '' };
  const edits = tool === 'multiedit' ? asArray(input.edits).map(asObject) : [input];
  return {
    replacements: edits.map(({ oldString, newString }) => ({
      before: asString(oldString) ?? '',
      after: asString(newString) ?? '',
    })),
  };
}

/** An answer that is not among the offered options was typed. */
function typedAnswers({ input, metadata }: Call): string {
  const offered = asArray(input.questions)
    .flatMap((question) => asArray(asObject(question).options))
    .map((option) => asObject(option).label);
  return asArray(metadata.answers)
    .flatMap(asArray)
    .filter((answer) => typeof answer === 'string' && !offered.includes(answer))
    .join('\n');
}

function describe({ tool, input, cwd }: Call) {
  const detail = DETAIL_FIELDS.map((name) => asString(input[name])).find(Boolean);
  return { tool, cwd, file: asString(input.filePath), detail };
}

function wordsOf(origin: Origin, text: string, via: 'refusal' | 'answer'): Observation[] {
  return text === '' ? [] : [{ ...origin, id: `${origin.id}:words`, kind: 'prompt', text, via }];
}
