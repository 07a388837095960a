import { oneLine } from '../../base/text.js';
import { segmentKinds } from '../../shell/kinds/classify.js';
import { doesWork } from '../../shell/kinds/work.js';
import { parseCommand, type Segment } from '../../shell/parse.js';

/** Where output goes does not change what was run. */
const OUTPUT_HANDLING =
  /(?: 2>(?:&1|\/dev\/null|\$null))?(?: \| (?:head|tail|grep|tee|cat|(?:Select|Tee)-Object|(?:Select|Out)-String)\b[^;&]*)?(?=$|;| &&| \|\|)/g;
const LONGEST_COMMAND = 200;
const MOST_CALLS = 6;

/** A shell command, reduced to what it sets out to do. */
export interface Invocation {
  /** As typed, less the handling of its output. */
  text: string;
  /** The programs that do its work, each with its arguments. */
  calls: string[];
  /** Those of `calls` that may change the machine or the checkout, as a check does not. */
  actions: string[];
}

/** Undefined for a command that only looks around, and for a script too long to pass on. */
export function invocationOf(command: string): Invocation | undefined {
  if (command.length > 4 * LONGEST_COMMAND || command.trim().includes('\n')) return undefined;
  const text = oneLine(command).replace(OUTPUT_HANDLING, '');
  const working = parseCommand(command).filter(doesWork);
  if (working.length === 0 || working.length > MOST_CALLS) return undefined;
  if (text.length > LONGEST_COMMAND) return undefined;
  const callOf = ({ written }: Segment) => written.join(' ');
  const actions = working.filter((segment) => !isCheck(segment));
  return { text, calls: working.map(callOf), actions: actions.map(callOf) };
}

function isCheck(segment: Segment): boolean {
  return segmentKinds(segment).some((kind) => kind === 'test' || kind === 'lint');
}
