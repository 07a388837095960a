/** Whether a command may print what some other command printed before. */
import { wordSet } from '../../base/text.js';
import { operands } from '../arguments.js';
import { outputRedirect, type Segment } from '../segment.js';

const FILE_VIEWERS =
  wordSet(`cat tac head tail less more bat nl strings zcat bzcat xzcat zless gunzip
  unzip tar sort uniq cut column fold diff type gc get-content`);
/** Their first operand is a pattern or a program, and the others are files. */
const FILE_FILTERS = wordSet('grep egrep fgrep zgrep sed awk gawk jq yq select-string');
const FETCHERS =
  wordSet(`gh glab curl wget http xh aws gcloud az journalctl dmesg tmux screen pbpaste
  xclip rg ag ack psql mysql sqlite3 redis-cli claude codex gemini opencode backstory git-backstory
  entire invoke-webrequest invoke-restmethod receive-job`);
const GIT_VIEWERS = wordSet('show log diff grep blame notes cat-file');
const VIEWING_WORD =
  /(?:^|[-_:./])(?:logs?|show|view|print|cat|tail|replay|report|history|status|results?)(?:$|[-_:.])/;
const LOG_FILE = /\.(?:log|out|output|txt|tap)(?:\.\d+)?(?:\.gz)?$/;
const LOG_OPTION = /^(?:-o|--?(?:log|out|report)[\w-]*)$/i;
const VALUED = wordSet('-e');
const COUNT = /^\+?\d+$/;
const INLINE_CODE = wordSet('-c -e -p -r -ne -pe --eval --print -');
const INTERPRETERS = wordSet('node deno bun tsx python ruby perl php');
const STARTS_PROCESS =
  /subprocess|child_process|\b(?:spawn|system|exec)\w*\(|\b(?:pytest|unittest)\.main/;

export function mayReplay(segments: readonly Segment[]): boolean {
  const logs = new Set<string>();
  return segments.some((segment) => {
    const replays = replaysFrom(segment, (file) => !logs.has(file) && file !== '/dev/null');
    const written =
      segment.program === 'tee' ? segment.args : [outputRedirect(segment)?.target.value];
    for (const file of written) if (file !== undefined) logs.add(file);
    return replays;
  });
}

function replaysFrom(segment: Segment, isOld: (file: string) => boolean): boolean {
  const { args, words, redirects, heredoc } = segment;
  const program = segment.program.toLowerCase();
  if (redirects.some(({ operator, target }) => operator === '<' && isOld(target.value)))
    return true;
  if (program === 'git') return GIT_VIEWERS.has(args[0] ?? '') && !args.some(isBrief);
  if (FETCHERS.has(program)) return segment.before !== '|' && !outputRedirect(segment);

  const given = operands(words, VALUED)
    .map(({ value }) => value)
    .filter((value) => !COUNT.test(value));
  if (FILE_VIEWERS.has(program)) return given.some(isOld) || segment.wrappers.includes('xargs');
  if (FILE_FILTERS.has(program)) {
    const editsInPlace = program === 'sed' && args.some((arg) => arg.startsWith('-i'));
    return !editsInPlace && given.slice(args.includes('-e') ? 0 : 1).some(isOld);
  }
  if (program === 'tee' || program === 'rm' || program === 'echo' || program === 'cd') return false;
  if (INTERPRETERS.has(program) && (heredoc || INLINE_CODE.has(args[0] ?? ''))) {
    return !STARTS_PROCESS.test(heredoc?.value ?? args.join(' '));
  }
  const readsLog = args.some(
    (arg, index) =>
      LOG_FILE.test(arg) &&
      !arg.startsWith('-') &&
      !LOG_OPTION.test(args[index - 1] ?? '') &&
      !/requirements/.test(arg) &&
      isOld(arg),
  );
  return readsLog || [program, ...given.slice(0, 2)].some((word) => VIEWING_WORD.test(word));
}

function isBrief(option: string): boolean {
  return /^--(?:stat|oneline|name-only|name-status|quiet|check)$/.test(option);
}
