/** Shares out what a script printed among the calls that it made. */
import { asArray, asCount, asObject, isObject, parseJson } from '../../../base/json.js';
import type { Result } from '../tool-calls.js';
import type { Outline } from './outline.js';
import type { ScriptCall } from './values.js';

/** What one call printed, or several whose output cannot be told apart. */
export interface Share {
  calls: readonly ScriptCall[];
  text: string;
  /** The calls are known to have run, whatever conditions they stand under. */
  isProof: boolean;
}

const STATED_EXIT =
  /^[^\n]{0,80}?\b(?:exit(?:[ _]?(?:code|status))?|status|code|rc)"?[ =:]+(\d{1,3})\W*$/gim;
const STATED_PROCESS = /^\W*session(?:[ _]?id)?\W+(\d+)\W*$/im;
const CUT_RESULT = /^\{"chunk_id":.{0,200}?"exit_code":(\d+).{0,100}?"output":"(.*)/ms;

/** `parts` holds what each `text()` printed. A script that failed printed only the first few. */
export function sharesOf(outline: Outline, parts: readonly string[], hasFailed: boolean): Share[] {
  const { prints, printsInOrder } = outline;
  const certain = prints.filter(({ isCertain }) => isCertain);
  const begun =
    hasFailed && certain.length === prints.length ? [prints.slice(0, parts.length)] : [];
  const matched = [prints, certain, ...begun].find(({ length }) => length === parts.length);
  if (!matched || !printsInOrder) {
    const printed = new Set(prints.flatMap(({ calls }) => calls));
    const calls = outline.calls.filter((call) => printed.has(call));
    // What a script returns is printed too.
    return [
      { calls: prints.length > 0 ? calls : outline.calls, text: parts.join('\n'), isProof: false },
    ];
  }
  return matched.map(({ calls, isCertain }, position) => ({
    calls,
    text: parts[position] ?? '',
    isProof: !isCertain || calls.length === 1,
  }));
}

/** The results of commands that were printed whole, as JSON. */
export function resultsIn(text: string): Result[] {
  const whole = parseJson(text);
  const values =
    whole === undefined
      ? text
          .split('\n')
          .map((line) => line.includes('"output"') && parseJson(line.slice(line.indexOf('{'))))
      : [whole];
  const results = values.flatMap(resultsWithin);
  const [, exit, rest] = results.length > 0 ? [] : (CUT_RESULT.exec(text) ?? []);
  return rest === undefined
    ? results
    : [{ exit: Number(exit), output: rest.replaceAll('\\n', '\n') }];
}

/** For output that is printed as it is. The script may have put the status on a line beside it. */
export function plainResult(output: string, script: string): Result {
  const stated = script.includes('exit_code') ? [...output.matchAll(STATED_EXIT)] : [];
  const exit = stated.length === 1 ? Number(stated[0]?.[1]) : undefined;
  const running = script.includes('.session_id') ? STATED_PROCESS.exec(output)?.[1] : undefined;
  return { output, exit, running };
}

function resultsWithin(value: unknown): Result[] {
  const { output, exit_code: code = asObject(value).exit, session_id: process } = asObject(value);
  if (typeof output !== 'string') {
    return (isObject(value) ? Object.values(value) : asArray(value)).flatMap(resultsWithin);
  }
  const exit = asCount(code);
  return [{ output, exit, running: exit === undefined ? asCount(process)?.toString() : undefined }];
}
