/** An agent's use of Backstory itself, which must not copy one session's words into another. */
import { parseCommand } from './parse.js';
import type { Segment } from './segment.js';

const PROGRAM = /^(?:git-)?backstory(?:@.*)?$|\/(?:git-)?backstory\.cjs$|bin\/(?:git-)?backstory$/;
const STORE =
  /(?:refs|\.git|~)\/\.?backstory|\bbackstory(?:-remotes)?\/(?:sessions|meta|archive)\b/;
const LIBRARY = /['"]git-backstory['"]/;
/** These take a folder that may well be called "backstory". */
const NAMES_FOLDER = ['cd', 'pushd', 'ls', 'mkdir'];
const WALKS_HISTORY = ['log', 'rev-list', 'shortlog', 'whatchanged', 'show'];
const LISTS_REFS = ['for-each-ref', 'show-ref'];
/** Up to the end of its line or code span, which is the second group. */
const PURGE_IN_PROSE = /(\bbackstory purge [^`\n]{1,2000})(`?)/g;
/** At the start of a line of `git log`, after any graph and colour codes. */
const LEADING_COMMIT_ID = /^(?:[ *|\\/]|\p{Cc}\[[\d;]*m){0,80}(?:commit )?([0-9a-f]{7,64})\b/gmu;

function asUnixPath(word: string): string {
  return word.replaceAll('\\', '/').replace(/\.(?:cmd|ps1|exe)$/i, '');
}

function runsBackstory({ program, args, written }: Segment): boolean {
  if (NAMES_FOLDER.includes(program)) return false;
  return [program, ...args, ...written].some((word) => PROGRAM.test(asUnixPath(word)));
}

/** A turn's commit has its prompt as the subject, so plain git prints those too. */
function listsEveryRef({ program, args }: Segment): boolean {
  const [verb = ''] = args;
  if (program !== 'git') return false;
  if (verb === 'for-each-ref') return args.some((arg) => /%\(\*?(?:subject|contents)/.test(arg));
  return WALKS_HISTORY.includes(verb) && args.some((arg) => /^--(?:all$|glob)/.test(arg));
}

/** As in `git for-each-ref | git log --stdin`. */
function walksListedRefs(segments: readonly Segment[]): boolean {
  const gits = segments.filter(({ program }) => program === 'git');
  const listsAll = ({ args }: Segment) =>
    LISTS_REFS.includes(args[0] ?? '') &&
    !args.some((arg) => /^refs\/\w|^--(?:heads|tags)/.test(arg));
  return gits.some(listsAll) && gits.some(({ args }) => WALKS_HISTORY.includes(args[0] ?? ''));
}

/** The commits that an output lists, whichever alias or script ran git. */
export function commitsListedIn(output: string): string[] {
  return [...output.matchAll(LEADING_COMMIT_ID)].flatMap(([, id]) => id ?? []);
}

/** Whether its output may hold what is stored, some of which may be withheld or be purged later. */
export function printsStore(segments: readonly Segment[]): boolean {
  if (walksListedRefs(segments)) return true;
  return segments.some((segment) => {
    const texts = [...segment.written, segment.heredoc?.value ?? ''];
    const namesStore = texts.some((text) => STORE.test(asUnixPath(text)) || LIBRARY.test(text));
    return namesStore || runsBackstory(segment) || listsEveryRef(segment);
  });
}

/**
 * Whether it has `purge --matching`, whose text is a secret however it gets there. With `ranUs`,
 * Backstory is known to have run, under whatever name.
 */
export function purgesText(segments: readonly Segment[], ranUs = false): boolean {
  return segments.some((segment) => matchingOf(segment, ranUs) !== undefined);
}

/** Those of the texts to be purged that are spelled out, as an argument or as the input. */
export function textsToPurge(segments: readonly Segment[], ranUs = false): string[] {
  return segments.flatMap((segment, position) => {
    const given = matchingOf(segment, ranUs);
    if (given !== '-') return given?.startsWith('$') ? [] : (given ?? []);
    const echoed = segments
      .slice(segment.pipeStart, position)
      .filter(({ program }) => program === 'echo' || program === 'printf')
      .flatMap(({ args }) => args.slice(-1));
    return [...echoed, segment.heredoc?.value.trim() ?? ''];
  });
}

/** An agent that is refused asks the person to run it. Outside code, a plain word is only talk. */
export function purgeTextsInProse(prose: string): string[] {
  if (!prose.includes('--matching')) return [];
  return [...prose.matchAll(PURGE_IN_PROSE)].flatMap(([, command = '', endsCode]) => {
    const texts = textsToPurge(parseCommand(command));
    if (endsCode) return texts;
    return texts.map((text) => text.replace(/[.,:!?]$/, '')).filter((text) => /[^a-z]/.test(text));
  });
}

function matchingOf(segment: Segment, ranUs: boolean): string | undefined {
  // `Start-Process` is given the arguments as one string.
  const written = segment.written.includes('purge') ? segment.written : segment.args;
  const isVariable = segment.written[0]?.startsWith('$');
  if (!ranUs && !isVariable && !runsBackstory(segment)) return undefined;
  const position = written.findIndex((word) => /^--matching(?:=|$)/.test(word));
  if (position < 0 || !written.includes('purge')) return undefined;
  return written[position]?.slice('--matching='.length) || (written[position + 1] ?? '');
}
