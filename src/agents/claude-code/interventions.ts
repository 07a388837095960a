/** No hook fires when a person refuses a call or presses Esc, so the end of the transcript is read. */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { asArray, asObject, asString, parseJson, type JsonObject } from '../../base/json.js';
import { unlessMissing } from '../../base/private-files.js';
import type { Intervention } from '../hook-protocol.js';
import { INTERRUPTION, refusalWords, textOf, WORDS_FOLLOW } from './user-text.js';

const TAIL_BYTES = 256 * 1024;
/** The results of calls that ran beside the refused one may follow it. */
const LINES_LOOKED_AT = 6;
const NEW_LINE = 10;

export function interventionIn(transcriptPath: string): Intervention {
  const lines = lastUserLines(unlessMissing(() => tailOf(transcriptPath)) ?? Buffer.alloc(0));
  const refusals = lines
    .filter((line) => line.includes(WORDS_FOLLOW))
    .flatMap((line) =>
      blocksOf(line).filter(
        (block) => block.is_error === true && refusalWords(textOf(block.content)),
      ),
    );
  const [last] = lines;
  const hasStopped =
    last?.includes(INTERRUPTION) && textOf(blocksOf(last)).startsWith(INTERRUPTION);
  return { refusal: asString(refusals[0]?.tool_use_id), hasStopped: hasStopped === true };
}

function tailOf(path: string): Buffer {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const bytes = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, size - bytes.length));
  } finally {
    closeSync(file);
  }
}

/** Newest first. */
function lastUserLines(bytes: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  for (let end = bytes.length; end > 0 && lines.length < LINES_LOOKED_AT;) {
    const found = bytes.lastIndexOf('"type":"user"', end);
    if (found < 0) break;
    const lineEnd = bytes.indexOf(NEW_LINE, found);
    end = bytes.lastIndexOf(NEW_LINE, found);
    lines.push(bytes.subarray(end + 1, lineEnd < 0 ? undefined : lineEnd));
  }
  return lines;
}

function blocksOf(line: Buffer): JsonObject[] {
  const { content } = asObject(asObject(parseJson(line.toString())).message);
  return typeof content === 'string' ? [{ text: content }] : asArray(content).map(asObject);
}
