import { wordSet } from '../../base/text.js';
import { isSecretFile } from '../../redact/secret-files.js';
import { hasShortOption, operands, skipOptions } from '../arguments.js';
import { checkKinds } from '../kinds/classify.js';
import type { CommandRules } from '../kinds/rules.js';
import { parseCommand } from '../parse.js';
import { joinPath } from '../paths.js';
import { outputRedirect, UNREAD, type Segment, type Word } from '../segment.js';
import { INTERPRETERS, secretFilesIn } from './script-writes.js';
import { printsSecrets } from './secret-reads.js';
import { destinations, inPlaceEdit } from './writes.js';

/** A program that prints what it reads. */
interface Reader {
  /** Options whose value is the next word. */
  valued?: ReadonlySet<string>;
  /** Its first operand is a pattern or script, unless one of these options gives it. */
  script?: ReadonlySet<string>;
}

const PATTERN_OPTIONS = wordSet('-e -f --regexp --file --expression');
const SEARCH: Reader = {
  valued: wordSet(`-e -f --regexp --file -A -B -C -m -g -t --glob --type --max-count --include
    --exclude --exclude-dir`),
  script: PATTERN_OPTIONS,
};
const AWK: Reader = { valued: wordSet('-F -v -f'), script: wordSet('-f') };
const QUERY: Reader = { valued: wordSet('-f --indent'), script: wordSet('-f') };
const ENDS: Reader = { valued: wordSet('-n -c') };
const PLAIN = wordSet(`cat tac nl bat batcat less more zcat zless gzcat diff sdiff colordiff delta
  comm join paste base64 base32 xxd od hexdump strings rev expand uniq iconv tr tee envsubst
  xmllint plutil json.tool pr look`);
const READERS = new Map<string, Reader>([
  ...[...PLAIN].map((name): [string, Reader] => [name, {}]),
  ...[...wordSet('grep egrep fgrep zgrep rg ag ack')].map((name): [string, Reader] => [
    name,
    SEARCH,
  ]),
  ...Object.entries({
    head: ENDS,
    tail: ENDS,
    sed: { valued: PATTERN_OPTIONS, script: PATTERN_OPTIONS },
    awk: AWK,
    gawk: AWK,
    jq: QUERY,
    yq: QUERY,
    cut: { valued: wordSet('-d -f -c -b') },
    sort: { valued: wordSet('-k -t -o') },
    column: { valued: wordSet('-s -c') },
    fold: { valued: wordSet('-w') },
  }),
]);
const SEARCHES_TREE = wordSet('rg ag ack');
const NAMES_ONLY = wordSet('--files --files-with-matches --files-without-match --count --quiet');

const GIT_PRINTS = wordSet(
  'blame annotate cat-file diff-tree diff-index diff-files range-diff credential',
);
const GIT_SUMMARY =
  /^(?:--(?:stat|shortstat|numstat|name-only|name-status|no-patch|quiet|summary)\b|-s$)/;
const GIT_PATCH = /^(?:-[pu]$|--patch|-U\d|-L|--word-diff|--cc$|--stdout$)/;

/** They name files without printing what is in them. */
const HANDLERS = wordSet(`ls stat test [ [[ rm mv cp touch chmod chown ln mkdir wc file find du cd
  echo printf git source . realpath dirname basename`);
const READS_IN_SCRIPT =
  /process\.env(?![.\w[])|os\.environ(?![.\w[])|environ\.items|readFile|read_text|\bopen\(|File\.read|file_get_contents/;
const SOURCING = wordSet('source .');
const VARIABLE = /\$\{?[A-Za-z]/;
const SECRET_VARIABLE = /\$\{?\w{0,60}(?:KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH|DSN|_URL|_URI)/i;

/** Whether the output may hold the content of files or of the environment. */
export function printsFileContent(segments: readonly Segment[], rules?: CommandRules): boolean {
  const logs = new Set<string>();
  const copies = new Set<string>();
  let origin: Segment | undefined;
  let carriesContent = false;
  let loadedSecrets = false;
  for (const segment of segments) {
    if (segment.program === UNREAD) return true;
    if (segment.before !== '|') {
      origin = segment;
      carriesContent = false;
    }
    const place = (word: Word) => joinPath(segment.directory, word.value) ?? word.value;
    const isLog = (word: Word) => logs.has(place(word)) && !copies.has(place(word));
    loadedSecrets ||= SOURCING.has(segment.program) && segment.args.some(isSecretFile);
    carriesContent ||=
      readsContent(segment, isLog, rules) || (loadedSecrets && echoes(segment, VARIABLE));

    const files = destinations(segment).map(({ target }) => place(target));
    const fromCheck = files.length > 0 && origin && checkKinds(origin, rules).length > 0;
    for (const file of files) (fromCheck && !carriesContent ? logs : copies).add(file);
    if (carriesContent && reachesOutput(segment)) return true;
  }
  return false;
}

function reachesOutput(segment: Segment): boolean {
  const target = outputRedirect(segment)?.target.value;
  if (target !== undefined) return /^\/dev\/(?!null$)/.test(target);
  if (segment.after === '|') return false;
  return segment.program !== 'wc';
}

function readsContent(
  segment: Segment,
  isLog: (word: Word) => boolean,
  rules: CommandRules | undefined,
): boolean {
  const { program, args } = segment;
  const reader = READERS.get(program);
  if (reader) return readsFiles(segment, reader, isLog);
  if (printsEnvironment(segment)) return true;
  const isCheck = checkKinds(segment, rules).length > 0;
  if (printsSecrets(segment, isCheck)) return true;
  if (program === 'ssh') return printsFileContent(remoteSegments(segment), rules);
  if (program === 'git') return gitPrintsContent(args);
  const input = inputFiles(segment);
  // `$(<file)` and `while read … done < file`
  if ((program === '' || program === 'read') && !input.every(isLog)) return true;
  if (HANDLERS.has(program)) return false;
  if (program === 'dd') return args.some((arg) => arg.startsWith('if='));
  if (isCheck) return args.some((arg) => /^(?:-d|--diff)$/.test(arg));

  const texts = [...args, ...input.map((word) => word.value), segment.heredoc?.value ?? ''];
  if (INTERPRETERS.has(program) && !inPlaceEdit(segment)) {
    const filtersLines = program === 'perl' || program === 'ruby';
    if (filtersLines && hasShortOption(args, 'np') && segment.before !== '|') return true;
    if (texts.some((text) => READS_IN_SCRIPT.test(text))) return true;
  }
  return texts.some((text) => secretFilesIn(text).length > 0);
}

const SSH_VALUED = wordSet('-i -p -o -l -F -J -L -R -D -b -c -E -S -W');

/** What `ssh` runs on the other host. A further hop is not followed, and so counts as unread. */
function remoteSegments({ words, heredoc }: Segment): Segment[] {
  const command = words.slice(skipOptions(words, 0, SSH_VALUED) + 1).map(({ value }) => value);
  return parseCommand([command.join(' '), heredoc?.value ?? ''].join('\n')).map((segment) =>
    segment.program === 'ssh' ? { ...segment, program: UNREAD } : segment,
  );
}

function inputFiles(segment: Segment): Word[] {
  return segment.redirects.filter(({ operator }) => operator === '<').map(({ target }) => target);
}

function readsFiles(segment: Segment, reader: Reader, isLog: (word: Word) => boolean): boolean {
  const { program, args, words, wrappers, heredoc } = segment;
  if (inPlaceEdit(segment)) return false;
  if (reader === SEARCH) {
    const letters = program === 'rg' ? 'lcq' : 'lLcq';
    if (hasShortOption(args, letters) || args.some((arg) => NAMES_ONLY.has(arg))) return false;
  }
  if (wrappers.includes('xargs') || wrappers.includes('find')) return true;
  if (heredoc && !heredoc.literal && SECRET_VARIABLE.test(heredoc.value)) return true;

  const scriptIsOperand = reader.script && !args.some((arg) => givesScript(arg, reader));
  const takesFiles = program !== 'tr' && program !== 'tee';
  const named = takesFiles ? operands(words, reader.valued).slice(scriptIsOperand ? 1 : 0) : [];
  const files = [...named, ...inputFiles(segment)];
  if (files.length > 0) return !files.every(isLog);
  if (reader !== SEARCH) return false;
  if (SEARCHES_TREE.has(program)) return segment.before !== '|';
  return hasShortOption(args, 'rR') || args.includes('--recursive');
}

function givesScript(arg: string, reader: Reader): boolean {
  const isJoined = reader.script === PATTERN_OPTIONS && /^-[ef]./.test(arg);
  return isJoined || reader.script?.has(arg.split('=', 1)[0] ?? '') === true;
}

function echoes({ program, words }: Segment, variable: RegExp): boolean {
  if (program !== 'echo' && program !== 'printf') return false;
  return words.some((word) => !word.literal && variable.test(word.value));
}

function printsEnvironment(segment: Segment): boolean {
  const { program, args } = segment;
  switch (program) {
    case 'env':
    case 'printenv':
      return true;
    case 'set':
      // In cmd, `set API` lists the variables whose names start so.
      return args.length === 0 || (segment.wrappers.includes('cmd') && !args.join().includes('='));
    case 'export':
    case 'declare':
    case 'typeset':
      return args.includes('-p') || args.every((arg) => arg.startsWith('-'));
    default:
      return echoes(segment, SECRET_VARIABLE);
  }
}

function gitPrintsContent(args: readonly string[]): boolean {
  const verb = args[0] ?? '';
  if (verb === 'grep') return !hasShortOption(args, 'lLcq') && !args.includes('--name-only');
  if (verb === 'status') return hasShortOption(args, 'v') || args.includes('--verbose');
  if (verb !== 'push' && verb !== 'commit' && verb !== 'branch' && verb !== 'fetch') {
    const asksForPatch = args.some(
      (arg) => GIT_PATCH.test(arg) && (arg !== '-u' || verb === 'log'),
    );
    if (asksForPatch) return true;
  }
  if (verb === 'show' && args.some((arg) => !arg.startsWith('-') && arg.includes(':'))) return true;
  if (verb === 'show' || verb === 'diff' || GIT_PRINTS.has(verb)) {
    return !args.some((arg) => GIT_SUMMARY.test(arg)) || verb === 'cat-file' || verb === 'blame';
  }
  return false;
}
