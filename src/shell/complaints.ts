import { boundedLine, plainText } from './output-text.js';
import type { Segment } from './segment.js';

const SPEAKER = /^(?:\/[\w/]{1,40}\/)?([\w.()+-]{1,40}):/;
const SHELL = /^(?:(?:ba|z|da|k)?sh|\(eval\))$/;
// A file can hold `cat: anything`, and `grep` prints `name: anything`, so the wording counts too.
const WORDING =
  /no such file|not found|permission denied|(?:is|not) a directory|not permitted|no matches found|cannot |can't |couldn't |could not |unable to |invalid|illegal|(?:unknown|unrecognized) (?:option|command|flag)|not balanced|undefined label|syntax error|parse error|compile error|bad substitution|unterminated|unmatched|unexpected|missing operand|requires an argument/i;
/** Its other errors may quote what was read. Windows PowerShell puts a space before the colon. */
const POWERSHELL_COMPLAINT =
  /^[\w.\\/-]{1,80} ?: (?:Cannot find (?:path|drive) '|Could not find a part of the path '|Access to the path '|The term '[^']{1,200}' is not recognized )/;
const GIT_COMPLAINT = /^(?:fatal: |error: (?:pathspec|unknown|invalid|could|cannot|unable|short))/;
/** jq quotes the value that it stumbled on. */
const QUOTES_INPUT = /\(["{[]/;
const MAX_COMPLAINTS = 20;

/** The lines in which the shell or one of the command's programs reports its own trouble. */
export function ownComplaints(segments: readonly Segment[], output: string): string {
  const programs = new Set(segments.flatMap(({ program, wrappers }) => [program, ...wrappers]));
  const isComplaint = (line: string) => {
    if (POWERSHELL_COMPLAINT.test(line)) return true;
    const speaker = SPEAKER.exec(line)?.[1];
    if (speaker === undefined || QUOTES_INPUT.test(line)) return false;
    if (programs.has('git') && GIT_COMPLAINT.test(line)) return true;
    return (programs.has(speaker) || SHELL.test(speaker)) && WORDING.test(line);
  };
  return plainText(output)
    .split('\n')
    .filter(isComplaint)
    .slice(0, MAX_COMPLAINTS)
    .map(boundedLine)
    .join('\n');
}
