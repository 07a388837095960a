/** Finds the line of a command's output that blames how it was run, and not the code that it ran. */
import { wordSet } from '../../base/text.js';
import type { EventOf } from '../../events/schema.js';
import { checkKinds } from '../../shell/kinds/classify.js';
import { doesWork } from '../../shell/kinds/work.js';
import { parseCommand } from '../../shell/parse.js';
import type { Segment } from '../../shell/segment.js';
import {
  COMPILE_ERROR,
  FAILED_TEST,
  RUNNER_BANNER,
  TASK_FAILED,
  TESTS_FAILED,
} from '../commands/signals.js';
import { addressesReader, causeOf } from '../loops/error-causes.js';
import { readsAsPass } from '../loops/remedies.js';
import { signatureOf } from '../loops/signature.js';
import { TASK_PREFIX } from './lint-findings.js';
import { reportsMissingPath } from './missing-paths.js';
import type { Fault } from './sighting.js';

export interface Complaint {
  line: string;
  fault?: Fault;
  /** The call that it is about. */
  segment: Segment;
  key: string;
  culprit?: string;
}

/** Each is one mistake, whichever folder or pattern it names. */
export const FAILED_CD_KEY = 'error cd';
export const EMPTY_GLOB_KEY = 'error glob';

const SHELL_ERROR =
  /command not found|: not found$|is not recognized as|no matches found|bad substitution|(?:parse|syntax) error|unexpected EOF|read-?only variable|event not found/i;
const SPOKEN_BY_SHELL = /^(?:\S*\b(?:ba|da|z)?sh|\(eval\)):/;
const FAILED_CD = /\bcd(?::\d+)?: .*no such file/i;
const HTTP_ERROR = /\b(?:HTTP(?:\/[\d.]+)?|status(?: code)?|returned error):? (4\d\d)\b/i;
const GIT_ERROR = /^(?:fatal: |error: |! \[(?:remote )?rejected\] |remote: error: )/;
const FOUND_NOTHING = /\bmatched no\b|\bno tests? (?:files )?(?:found|matched)/i;
const UNFORMATTED = /would (?:have printed|reformat)|(?:code style|format(?:ting)?) issues/i;
const LACKS_SETTING =
  /\b[Mm]issing [A-Z][A-Z_]{4}|\bEPERM\b|[Oo]peration not permitted|[Cc]ould not locate/;
/** The work is in a state that git reports, and nobody did anything wrong. */
const ORDINARY_GIT = /conflict|could not apply|nothing to commit/i;
const REMOTE_ERROR = /remote|access|rejected|push/;
const REMOTE_VERBS = wordSet('push pull fetch clone');

export function complaintOf(run: EventOf<'command'>): Complaint | undefined {
  const output = run.output ?? run.error ?? '';
  if (!run.failed && !/^\S{1,40}:|\bHTTP\b/m.test(output)) return undefined;
  const segments = parseCommand(run).filter(({ captured }) => !captured);
  const lines = output.split('\n').map((line) => line.trim());
  const found =
    ownFault(lines, segments, run) ?? (run.failed ? failureOf(run, segments) : undefined);
  if (
    !found ||
    addressesReader(found.line) ||
    (reportsMissingPath(found.line) && !FAILED_CD.test(found.line))
  )
    return undefined;
  const key = keyOf(found);
  return key === undefined ? undefined : { ...found, key, culprit: culpritOf(found) };
}

type Found = Pick<Complaint, 'line' | 'fault' | 'segment'>;

/** What the shell or one of the command's own programs says, whatever the exit status. */
function ownFault(
  lines: readonly string[],
  segments: readonly Segment[],
  run: EventOf<'command'>,
): Found | undefined {
  const named = (line: string) =>
    segments.find(({ program }) => line.split(/[\s:'"`]+/).includes(program)) ?? segments[0];
  const isCheck = run.kinds.some((kind) => kind === 'test' || kind === 'build' || kind === 'lint');
  for (const line of lines) {
    const speaker = segments.find(({ program }) => line.startsWith(`${program}: `));
    const about = speaker ?? named(line);
    if (!about) return undefined;
    if (
      (speaker || SPOKEN_BY_SHELL.test(line)) &&
      (SHELL_ERROR.test(line) || FAILED_CD.test(line))
    ) {
      return { line, fault: 'shell', segment: about };
    }
    if (speaker && HTTP_ERROR.test(line)) return { line, fault: 'http', segment: speaker };
    if (speaker && (causeOf(line) === 'usage' || FOUND_NOTHING.test(line))) {
      return { line, fault: 'usage', segment: speaker };
    }
    // A file that git prints, or a check beside it, can have such lines too.
    const isGits = !isCheck && (run.failed || line.startsWith('fatal: ')) && GIT_ERROR.test(line);
    const git = isGits && !ORDINARY_GIT.test(line) ? gitBehind(line, segments) : undefined;
    if (git) return { line, fault: 'git', segment: git };
  }
  return undefined;
}

/** Which of a command's calls of git is likeliest to have said it. */
function gitBehind(line: string, segments: readonly Segment[]): Segment | undefined {
  const gits = segments.filter(({ program }) => program === 'git');
  const isRemote = ({ args }: Segment) =>
    REMOTE_ERROR.test(line) && REMOTE_VERBS.has(args[0] ?? '');
  return (
    gits.find(({ args }) => line.includes(` ${args[0] ?? ''} `)) ??
    gits.find(isRemote) ??
    gits.find(doesWork) ??
    gits[0]
  );
}

function failureOf(run: EventOf<'command'>, segments: readonly Segment[]): Found | undefined {
  const working = segments.filter(doesWork);
  const unformatted = run.output?.split('\n').find((line) => UNFORMATTED.test(line));
  const line = (unformatted ?? run.error ?? '').trim().replace(TASK_PREFIX, '');
  const segment =
    working.find((each) => culpritOf({ line, segment: each })) ??
    working.find((each) => checkKinds(each).length > 0) ??
    working[0];
  if (!segment || readsAsPass(line) || ORDINARY_GIT.test(line)) return undefined;
  if (unformatted) return { line, segment };
  const cause = causeOf(line);
  const isOrdinary = [FAILED_TEST, TESTS_FAILED, COMPILE_ERROR, RUNNER_BANNER, TASK_FAILED].some(
    (sign) => sign.test(line),
  );
  if (cause === 'usage' || /^failed to parse/.test(line)) return { line, fault: 'usage', segment };
  if (LACKS_SETTING.test(line)) return { line, fault: 'setup', segment };
  if (cause === 'code' || isOrdinary) return undefined;
  if (SHELL_ERROR.test(line) && cause === 'setup') return { line, fault: 'shell', segment };
  if (HTTP_ERROR.test(line) && !run.kinds.includes('test')) return { line, fault: 'http', segment };
  // A module or a file that is not found may only be one that is not written yet.
  const mayBeUnwritten = /module|package|no such|ENOENT|not exist|resolve/i.test(line);
  return { line, segment, fault: cause === 'setup' && !mayBeUnwritten ? 'setup' : undefined };
}

function keyOf({ line, fault, segment }: Found): string | undefined {
  if (FAILED_CD.test(line)) return FAILED_CD_KEY;
  if (fault === 'shell' && line.includes('no matches found')) return EMPTY_GLOB_KEY;
  if (fault === 'http') {
    const address = segment.args.find((arg) => arg.includes('/')) ?? '';
    return `error ${segment.program} ${HTTP_ERROR.exec(line)?.[1] ?? ''} ${endpointOf(address)}`;
  }
  // Paths and branches differ from one occasion to the next.
  const general = line.replace(/\S*\/\S*|\S+ -> \S+|(?<=\bcurrent branch )\S+/g, ' ');
  const signature = signatureOf(general);
  if (signature === undefined) return undefined;
  return fault === 'usage' ? `error ${segment.program} ${signature}` : `error ${signature}`;
}

/** An address with stars for its ids. */
export function endpointOf(address: string): string {
  return address.replace(/\?.*/, '').replace(/(?<=\/)(?:\d+|\$\{?\w+\}?)(?=\/|$)/g, '*');
}

/** The flag, path or address in the command that the error is about. */
function culpritOf({ line, fault, segment }: Found): string | undefined {
  const words = segment.args.filter((arg) => !/\s/.test(arg));
  if (fault === 'http') return words.filter((arg) => arg.includes('/')).map(endpointOf)[0];
  const said = line.split(/[\s'"`,:;()=]+/);
  const flag = words
    .map((arg) => arg.replace(/=.*/, ''))
    .find((arg) => /^--?\w/.test(arg) && said.includes(arg));
  if (flag !== undefined || fault === 'git' || fault === 'shell') return flag;
  const paths = words
    .filter((arg) => arg.includes('/'))
    .map((arg) => arg.replace(/^\.\/|\/\.*$/g, ''));
  return paths.find((path) => path.length > 3 && line.includes(path));
}
