import { distinct } from '../../base/groups.js';
import { baseName } from '../../base/text.js';
import type { SessionEvent } from '../../events/schema.js';
import { ownComplaints } from '../../shell/complaints.js';
import { parseCommand } from '../../shell/parse.js';
import type { Cure, Sighting } from './sighting.js';

const NOT_THERE = /(?:file|path|directory) (?:does not exist|not found)|no such file|ENOENT/i;
const NAMED = [
  /(?:does not exist|not found): (\S+)$/,
  /Cannot find path '([^']+)' because it does not exist/,
  /(?:^|: )(?:cannot (?:access|open|stat) |can't (?:read|open file) )?['‘]?([^\s:'‘’]+)['’]?(?: for reading)?: (?:\[Errno 2\] )?No such file/,
];
const SAYS_MISSING = /No such file|Cannot find path/;
const SUGGESTION = /Did you mean ([^\s?]+)\?/;
/** In the repository, and spelled out. Absolute paths differ from one machine to the next. */
const PLAIN_PATH = /^(?!\.\.?(?:\/|$)|-)[\w.@-][^\s*?$~:\\`]{0,200}$/;
const SED_SCRIPT = /^[sy]\/.*\//;
const PRINTED_FILE = /^(?:cat|head|tail) (?:-\S+ )*([\w./@-]+)$/;
const STEPS_TO_FIND = 8;

/** Whether the line says only that a file is not there. */
export function reportsMissingPath(line: string): boolean {
  return NAMED.some((pattern) => pattern.test(line));
}

/** The paths that a call looked for in vain. */
export function missingPaths(event: SessionEvent, after: readonly SessionEvent[]): Sighting[] {
  const error = event.kind === 'tool' ? (event.error ?? '') : '';
  return (
    distinct(pathsMissed(event).map((path) => path.replace(/^\.\/|\/$/g, '')))
      .filter((path) => PLAIN_PATH.test(path) && !SED_SCRIPT.test(path))
      // Looking before one writes a file is no mistake, nor is it when the path is there after all.
      .filter((path) => !after.some((later) => isWithin(path, pathReached(later))))
      .map((path) => ({
        kind: 'path',
        key: `path ${path}`,
        event: event.id,
        at: event.at,
        subject: path,
        cure: cureOf(path, SUGGESTION.exec(error)?.[1], after),
      }))
  );
}

function pathsMissed(event: SessionEvent): string[] {
  const named = (line: string) => NAMED.flatMap((pattern) => pattern.exec(line)?.[1] ?? []);
  if (event.kind === 'tool' && NOT_THERE.test(event.error ?? '')) {
    return event.path ? [event.path] : named(event.error ?? '');
  }
  if (event.kind !== 'command' || !event.output || !SAYS_MISSING.test(event.output)) return [];
  const segments = parseCommand(event);
  // `ls` and `test` are how one asks whether something is there.
  const operands = segments
    .filter(({ program, directory }) => directory === '' && !['ls', 'test', 'cd'].includes(program))
    .flatMap(({ args }) => args);
  return ownComplaints(segments, event.output)
    .split('\n')
    .flatMap(named)
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => operands.includes(path) || operands.includes(`./${path}`));
}

function pathReached(event: SessionEvent): string | undefined {
  if (event.kind === 'command')
    return event.failed ? undefined : PRINTED_FILE.exec(event.command)?.[1];
  return event.kind === 'read' || event.kind === 'edit' ? event.path : undefined;
}

function isWithin(path: string, reached: string | undefined): boolean {
  return `${reached ?? ''}/`.startsWith(`${path}/`);
}

/** What the tool suggested, or the file that the agent soon read in its place. */
function cureOf(
  missing: string,
  suggested: string | undefined,
  after: readonly SessionEvent[],
): Cure | undefined {
  const folder = missing.slice(0, missing.lastIndexOf('/') + 1);
  const reached = after.slice(0, STEPS_TO_FIND).flatMap((event) => pathReached(event) ?? []);
  const isSuggested = suggested !== undefined && PLAIN_PATH.test(suggested);
  const found = isSuggested
    ? (suggested.includes('/') ? '' : folder) + suggested
    : reached.find((path) => baseName(path) === baseName(missing) || isNamedAlike(path, missing));
  if (found === undefined) return undefined;
  return { advice: `use \`${found}\``, key: found, isExplained: true };
}

/** As `logger.go` and `logging.go` in one folder, but not a file and its test. */
function isNamedAlike(path: string, missing: string): boolean {
  const start = missing.lastIndexOf('/') + 1;
  const isTest = (each: string) => /test|spec/i.test(baseName(each));
  const sharesStart =
    path.toLowerCase().startsWith(missing.slice(0, start + 4).toLowerCase()) &&
    !path.includes('/', start);
  return sharesStart && isTest(path) === isTest(missing);
}
