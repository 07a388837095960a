/**
 * In code mode the model writes a script that calls the other tools. One that takes long goes on
 * in a cell, and the model asks after it with `wait`.
 */
import { asArray, asCount, asObject, asString } from '../../../base/json.js';
import type { ToolCall } from '../tool-calls.js';

export const SCRIPT_TOOLS = ['exec', 'wait'];

export interface ScriptRun {
  script: ToolCall;
  /** What each `text()` printed. */
  parts: string[];
  /** It failed, was stopped, or was never seen to end. */
  isCutShort: boolean;
  error?: string;
}

const HEADING = /^Script (\w+)(?: with cell ID (\S+))?\n(?:Wall time.*\n)?(?:Output:\n?)?/;
const ERROR = /^Script error:\n/m;
const NEVER_BEGAN = /^(Wall time: .*\n)?aborted/;

export class Cells {
  private readonly running = new Map<string, ScriptRun>();

  get isEmpty(): boolean {
    return this.running.size === 0;
  }

  /** Takes the result of an `exec` or a `wait`. Undefined while the script runs on. */
  take(call: ToolCall, output: unknown): ScriptRun | undefined {
    const [opening = '', ...rest] =
      typeof output === 'string' ? [output] : asArray(output).flatMap(textIn);
    const [heading = '', state, cell] = HEADING.exec(opening) ?? [];
    const parts = opening.length > heading.length ? [opening.slice(heading.length), ...rest] : rest;

    const awaited = asString(call.input.cell_id) ?? String(asCount(call.input.cell_id));
    const earlier = this.running.get(awaited);
    this.running.delete(awaited);
    const run: ScriptRun = {
      script: earlier?.script ?? call,
      parts: [...(earlier?.parts ?? []), ...parts],
      isCutShort: state ? state !== 'completed' : NEVER_BEGAN.test(opening),
    };
    if (cell === undefined) return state === 'failed' ? withError(run) : run;
    this.running.set(cell, run);
    return undefined;
  }

  /** Those that the model never saw the end of. */
  abandon(): ScriptRun[] {
    const left = [...this.running.values()];
    this.running.clear();
    return left;
  }
}

/** An empty text is a part too, and an image is none. */
function textIn(part: unknown): string[] {
  const { text } = asObject(part);
  return typeof text === 'string' ? [text] : [];
}

function withError(run: ScriptRun): ScriptRun {
  const position = run.parts.findLastIndex((part) => ERROR.test(part));
  if (position < 0) return run;
  const [before = '', ...error] = run.parts.slice(position).join('\n').split(ERROR);
  const parts = [...run.parts.slice(0, position), ...(before.trim() === '' ? [] : [before])];
  return { ...run, parts, error: error.join('') };
}
