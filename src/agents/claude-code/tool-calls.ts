import { asArray, asObject, asString, type JsonObject } from '../../base/json.js';
import { eventFrom } from '../../events/event-from.js';
import type { CommandObservation, Observation, Origin } from '../../events/observation.js';
import { isOwnDenial } from '../../events/own-denial.js';
import { changeOf, EDIT_TOOLS } from './edits.js';
import { INTERRUPTION, PERSON_REFUSED, refusalWords, withoutContext } from './user-text.js';

/** A finished call, in the terms that transcripts and hook payloads share. */
export interface ToolCall {
  /** Its id comes from the tool-use id, which is the same in both. */
  origin: Origin;
  tool: string;
  input: JsonObject;
  cwd: string | undefined;
  /** What the model was told. */
  text: string;
  /** The structured result, where there is one. */
  response: JsonObject;
  isError: boolean;
  /** The agent says that its permissions stopped the call. Older versions say so only in `text`. */
  isDenied?: boolean;
  /** A shell's status where the result states it, and null where not even success is sure. */
  exit?: number | null;
  ms?: number;
}

export const SHELL_TOOLS = new Set(['Bash', 'PowerShell']);
const DETAIL_FIELDS = ['description', 'pattern', 'query', 'url', 'skill', 'subject', 'title'];

const POLICY_REFUSED =
  /^(Permission (to use|for this)|Claude requested permissions|This (\w+ )?command (requires|contains)|(Hook )?PreToolUse:|Blocked by hook|<tool_use_error>File is in a directory that is denied)/;
const CANCELLED = /^(Sibling tool call errored|Cancelled: parallel tool call)/;
const TOOL_ERROR_TAGS = /<\/?tool_use_error>/g;
export const EXIT_STATUS = /^(?:Error: )?Exit code (\d{1,3})\n?/;

export function observeToolCall(call: ToolCall): Observation[] {
  if (call.isError) return observeFailure(call);
  const { origin, tool, input, cwd, response } = call;
  const file = fileOf(input);

  if (SHELL_TOOLS.has(tool)) {
    const unfinished = response.interrupted === true || input.run_in_background === true;
    const { exit = 0 } = call;
    return [commandOf(call, unfinished || backgroundTaskOf(call) ? null : exit, shellOutput(call))];
  }
  if (file && tool === 'Read') return [eventFrom(origin, { kind: 'read', tool, cwd, file })];
  if (file && EDIT_TOOLS.has(tool)) {
    const op = tool === 'Write' ? 'write' : 'edit';
    const change = changeOf(tool, input, response);
    return [eventFrom(origin, { kind: 'edit', tool, cwd, file, op, change })];
  }

  const found: Observation[] = [eventFrom(origin, { kind: 'tool', ...describe(call) })];
  const plan = tool === 'ExitPlanMode' && (asString(response.plan) ?? asString(input.plan));
  if (plan) found.push({ ...origin, id: `${origin.id}:plan`, kind: 'plan', text: plan });
  const answer = tool === 'AskUserQuestion' && typedAnswers(input, response);
  if (answer) found.push(wordsOf(origin, answer, 'answer'));
  return found;
}

/** A call that never got its result, because the agent was killed. */
export function observeAbandoned(call: Pick<ToolCall, 'origin' | 'tool' | 'input' | 'cwd'>) {
  return SHELL_TOOLS.has(call.tool) ? [commandOf(call, null, '')] : [];
}

export function backgroundTaskOf({ response }: ToolCall): string | undefined {
  return asString(response.backgroundTaskId);
}

function observeFailure(call: ToolCall): Observation[] {
  const { origin } = call;
  const text = withoutContext(call.text);

  if (PERSON_REFUSED.test(text)) {
    const refusal: Observation = { ...origin, kind: 'refusal', by: 'person', ...describe(call) };
    const words = refusalWords(text);
    return words ? [refusal, wordsOf(origin, words, 'refusal')] : [refusal];
  }
  if (call.isDenied || POLICY_REFUSED.test(text) || isOwnDenial(text)) {
    return [{ ...origin, kind: 'refusal', by: 'policy', ...describe(call) }];
  }

  const message = text.replace(TOOL_ERROR_TAGS, '').trim();
  if (SHELL_TOOLS.has(call.tool) && !text.startsWith('<tool_use_error>')) {
    if (text.includes(INTERRUPTION)) return [commandOf(call, null, '')];
    const [status = '', exit] = EXIT_STATUS.exec(text) ?? [];
    const command = commandOf(call, exit ? Number(exit) : null, text.slice(status.length));
    return [{ ...command, errored: true }];
  }
  const neverRan = CANCELLED.test(message) || message.startsWith(INTERRUPTION);
  // The lines after the first quote the file, which may be one that must not be stored.
  const error = neverRan ? undefined : message.split('\n', 1)[0] || 'failed';
  return [{ ...origin, kind: 'tool', ...describe(call), error }];
}

function commandOf(
  call: Pick<ToolCall, 'origin' | 'tool' | 'input' | 'cwd' | 'ms'>,
  exit: number | null,
  output: string,
): CommandObservation {
  const { origin, tool, cwd, ms } = call;
  const command = asString(call.input.command) ?? '';
  return eventFrom(origin, { kind: 'command', tool, cwd, command, exit, output, ms });
}

function shellOutput({ response, text }: ToolCall): string {
  if (typeof response.stdout !== 'string') return withoutContext(text);
  const stderr = asString(response.stderr);
  return stderr ? `${response.stdout}\n${stderr}` : response.stdout;
}

function fileOf(input: JsonObject): string | undefined {
  return asString(input.file_path) ?? asString(input.notebook_path);
}

function describe({ tool, input, cwd }: ToolCall) {
  const field = DETAIL_FIELDS.find((name) => asString(input[name]));
  return { tool, cwd, file: fileOf(input), detail: field && asString(input[field]) };
}

/** An answer that is not among the offered options was typed. */
function typedAnswers(input: JsonObject, response: JsonObject): string {
  const offered = asArray(input.questions)
    .flatMap((question) => asArray(asObject(question).options))
    .map((option) => asObject(option).label);
  const isPicked = (answer: string) =>
    offered.includes(answer) || answer.split(', ').every((part) => offered.includes(part));
  return Object.values(asObject(response.answers))
    .filter((answer) => typeof answer === 'string' && !isPicked(answer))
    .join('\n');
}

function wordsOf(origin: Origin, text: string, via: 'refusal' | 'answer'): Observation {
  return { ...origin, id: `${origin.id}:words`, kind: 'prompt', text, via };
}
