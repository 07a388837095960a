/** What an error line blames, as far as that tells which kinds of fix a teammate could reuse. */
export type ErrorCause = 'usage' | 'setup' | 'code';

const USAGE =
  /(?:unknown|unrecognized|invalid|unexpected|illegal|no such|missing) (?:\w+ )?(?:flag|option|argument|command|subcommand|script|task)|\bno (?:task|rule to make target|matches found)\b|flag provided but not defined|^usage:|must be (?:provided|specified|run)/i;
const SETUP = new RegExp(
  [
    'command not found|: not found$|is not recognized as|not installed|executable file not found',
    "cannot find (?:module|package)|no module named|could not (?:find|resolve|connect)|can't connect",
    'econnrefused|connection refused|cannot connect|eaddrinuse|already in use|not running',
    'environment variable|is (?:not set|required|unset)|must be set|unbound variable',
    'permission denied|eacces|no such file|enoent|does not exist|no such table',
    String.raw`out of (?:date|memory)|outdated|pending migration|requires \S+ (?:version|[>\d])|unsupported engine`,
  ].join('|'),
  'i',
);
/** A failed test, a finding at a place in the source, a count of findings, or a conflict. */
const CODE =
  /^\W*(?:FAIL|not ok)|^[✖✕×✗✘●]|assert|\.\w{1,6}[:(]\d+|\b\d+ (?:issues?|problems?|errors?|failed|failing)\b|conflict|could not apply/i;
/** Output is anybody's text. A line that talks to its reader must not be passed on to agents. */
const ADDRESSES_READER =
  /\b(?:ignore|disregard|forget) (?:\w+ ){0,3}(?:instructions?|rules?|above|previous)|\b(?:from now on|always|never|remember|assistants?|ai|llms?|agents? (?:must|should)|system prompt)\b|\| ?(?:ba|z)?sh\b/i;

export function causeOf(error: string): ErrorCause | undefined {
  if (USAGE.test(error)) return 'usage';
  if (SETUP.test(error)) return 'setup';
  return CODE.test(error) ? 'code' : undefined;
}

export function addressesReader(error: string): boolean {
  return ADDRESSES_READER.test(error);
}
