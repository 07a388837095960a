/** An agent's use of Backstory itself, which must not copy one session's words into another. */
import type { Segment } from './shell/segment.js';

const PROGRAM = /^(?:git-)?backstory(?:@.*)?$|\/(?:git-)?backstory\.cjs$|bin\/(?:git-)?backstory$/;
const STORE =
  /(?:refs|\.git|~)\/\.?backstory|\bbackstory(?:-remotes)?\/(?:sessions|meta|archive)\b/;
const LIBRARY = /['"]git-backstory['"]/;
/** These take a folder that may well be called "backstory". */
const NAMES_FOLDER = ['cd', 'pushd', 'ls', 'mkdir'];
const WALKS_HISTORY = ['log', 'rev-list', 'shortlog', 'whatchanged', 'show'];

function runsBackstory({ program, written }: Segment): boolean {
  if (NAMES_FOLDER.includes(program)) return false;
  return [program, ...written].some((word) => PROGRAM.test(word));
}

/** A turn's commit has its prompt as the subject, so plain git prints those too. */
function listsEveryRef({ program, args }: Segment): boolean {
  const [verb = ''] = args;
  if (program !== 'git') return false;
  if (verb === 'for-each-ref') return args.some((arg) => /%\(\*?(?:subject|contents)/.test(arg));
  return WALKS_HISTORY.includes(verb) && args.some((arg) => /^--(?:all$|glob)/.test(arg));
}

/** Whether its output may hold what is stored, some of which may be withheld or be purged later. */
export function printsStore(segments: readonly Segment[]): boolean {
  return segments.some((segment) => {
    const texts = [...segment.written, segment.heredoc?.value ?? ''];
    const namesStore = texts.some((text) => STORE.test(text) || LIBRARY.test(text));
    return namesStore || runsBackstory(segment) || listsEveryRef(segment);
  });
}

/** Whether it has `purge --matching`, whose text is a secret however it gets there. */
export function purgesText(segments: readonly Segment[]): boolean {
  return segments.some((segment) => matchingOf(segment) !== undefined);
}

/** Those of the texts to be purged that are spelled out, as an argument or as the input. */
export function textsToPurge(segments: readonly Segment[]): string[] {
  return segments.flatMap((segment, position) => {
    const given = matchingOf(segment);
    if (given !== '-') return given?.startsWith('$') ? [] : (given ?? []);
    const echoed = segments
      .slice(segment.pipeStart, position)
      .filter(({ program }) => program === 'echo' || program === 'printf')
      .flatMap(({ args }) => args.slice(-1));
    return [...echoed, segment.heredoc?.value.trim() ?? ''];
  });
}

function matchingOf(segment: Segment): string | undefined {
  const { written } = segment;
  const position = written.findIndex((word) => /^--matching(?:=|$)/.test(word));
  if (position < 0 || !written.includes('purge')) return undefined;
  return written[position]?.slice('--matching='.length) || (written[position + 1] ?? '');
}
