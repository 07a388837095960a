import { oneLine, wordSet } from '../../base/text.js';
import type { EventOf } from '../../events/schema.js';
import { WITHHELD } from '../../events/withheld.js';
import { anyOf } from './word-lists.js';

const PROMPTS_READ = 12;
const CHARACTERS_READ = 2_000;
const PROSE_LIMIT = 400;

export type TypedPrompt = Pick<EventOf<'prompt'>, 'at' | 'text' | 'via' | 'command'>;

/** A prompt, with the person's own sentences told apart from what they pasted. */
export interface Request {
  at: string;
  /** On one line; empty when everything was pasted. */
  prose: string;
  /** The part of `prose` that comes before anything pasted. */
  lead: string;
  /** The first pasted line that reports a problem. */
  problem?: string;
  /** What was pasted, on one line, for when nothing else tells what was asked. */
  paste: string;
  /** Whether `prose` would tell a teammate anything by itself. */
  clear: boolean;
  /** It sends the agent to a link, ticket or review, and the subject is to be found there. */
  pointsElsewhere: boolean;
}

/** Slash commands that manage the agent and ask for no work. */
const HOUSEKEEPING = wordSet(`
  add-dir agents clear compact config context cost doctor effort exit export fast help hooks ide
  login logout mcp memory model permissions plugin quit rename resume rewind status theme usage`);

/** Words that carry no subject: assent, courtesy, grammar, and steering such as "commit this". */
const FILLER = wordSet(`
  yes yeah yep yup no nope ok okay sure hi hello hey there thanks thank please pls sorry great good
  nice cool perfect fine right sounds looks lgtm done morning
  a an the this that these those it its it's that's i i'm me my we us our you your they them
  is are was be been am do does did can could would will should have has let let's lets
  and or but so then now just also again to of in on at for with from by as about up out off here
  what what's why how where which when all both some any one first second next last rest more
  go ahead continue proceed resume keep going carry left try retry start work working take look see
  check help think discuss commit push changes option step thing things following above below
  need want get got getting`);

/** Words about where work comes from, which leave open what it is about. */
const PROCESS = wordSet(`
  pr prs mr pull request review reviewer feedback comment comments branch issue issues ticket task
  github gitlab jira linear address respond fix debug implement read through way bug plan`);
const ANSWER = /^\s*(?:\(?[a-d1-9][).]\s|(?:yes|yeah|yep|no|nope|option)\b)|\s[A-D]\)/i;
const PERSONA = /^(?:you are|you're|act as) an? [^.]*\. /i;

const PASTED_LINE = new RegExp(
  `^${anyOf(String.raw`
    [$>❯➜⎿⏺●│├└✗✕×✓✔{}[\]<+|] [-=_*]{3} @@ //  \d{4}[-/]\d\d[-/]\d\d \d\d:\d\d:\d\d
    at\s\S+(?:\s\(|:\d) File\s" Traceback\s\( goroutine\s\d diff\s--git npm\s(?:ERR|WARN|error)
    (?:Uncaught\s)?[\w.]*(?:Error|Exception)(?::|\sin\sthread) (?:error|warning|fatal|panic)(?:\[\w+\])?:
    (?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAIL|FAILED|PASS)\b \S+:\d+(?::\d+)?: \S+\(\d+,\d+\):`)}`,
);
const PROBLEM = /error|exception|fail|panic|fatal|warning|denied|cannot|not found/i;
const WORDS_IN_A_ROW = /(?:^| )(?:\p{L}+,? ){4}\p{L}/u;
const LIST_MARK = /^(?:(?:[-*] )?\[[ xX]\]|#+|[-*•]|\d+[.)]|[A-Da-d]\)) /;
const ATTACHMENT = /\[(?:Image|Pasted text)[^\]]*\]/g;
const URL = /\bhttps?:\/\/\S+/g;
const FORGE_URL =
  /\bhttps?:\/\/\S+?\/(pull|pull-requests|merge_requests|issues)\/(\d+)(?:[/#?]\S*)?/g;
const REFERENCE = /\b(?:PR|issue) #\d+|\b[A-Z]{2,}-\d+\b/g;
// These scripts put no spaces between words, which are about two characters long.
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|\p{L}[\p{L}\p{M}\p{N}'_./-]*/gu;

export function isHousekeeping(command: string): boolean {
  return HOUSEKEEPING.has(command.replace(/^\//, ''));
}

/** `/team:release-notes` becomes "release notes". */
export function commandInWords(command: string): string {
  return oneLine(command.replace(/^.*[/:]/, '').replace(/[-_]/g, ' '));
}

/** The opening prompts, which are the ones that tell what a session is for. Only those are unwrapped. */
export function requestsOf(
  prompts: readonly TypedPrompt[],
  unwrapped = (text: string) => text,
): Request[] {
  const requests: Request[] = [];
  for (const prompt of prompts) {
    if (requests.length === PROMPTS_READ) break;
    if (prompt.command !== undefined && isHousekeeping(prompt.command)) continue;
    const text = unwrapped(prompt.text);
    if (text !== WITHHELD) requests.push(readRequest({ ...prompt, text }, requests.length));
  }
  return requests;
}

function readRequest({ at, text, via, command }: TypedPrompt, index: number): Request {
  const { prose: typed, lead, problem, paste } = separatePaste(text.slice(0, CHARACTERS_READ));
  // "/review this branch" needs its verb; a whole sentence after a command does not.
  const needsVerb = command !== undefined && subjectWords(typed).length < 3;
  const prose = needsVerb ? `${commandInWords(command)} ${typed}`.trim() : typed;
  const words = subjectWords(prose);
  const answersAgent = via === 'answer' || (index > 0 && ANSWER.test(text.slice(0, PROSE_LIMIT)));
  const hasPointer = words.length > 0 || prose.search(URL) !== -1 || prose.search(REFERENCE) !== -1;
  return {
    at,
    prose,
    lead,
    problem,
    paste,
    clear: words.length >= 2 && !answersAgent,
    pointsElsewhere: hasPointer && words.every((word) => PROCESS.has(word)),
  };
}

function separatePaste(text: string): Pick<Request, 'prose' | 'lead' | 'problem' | 'paste'> {
  const lines = text.replace(ATTACHMENT, '').split(/\r\n?|\n/);
  if (isLoneSentence(lines)) return { prose: proseOf(lines), lead: proseOf(lines), paste: '' };

  let linesBeforePaste: number | undefined;
  const typed: string[] = [];
  const pasted: string[] = [];
  let fenced = false;
  let inPaste = false;
  for (const raw of lines) {
    const line = oneLine(raw);
    const fences = line.split('```').length - 1;
    if (fences === 1) {
      if (!fenced) typed.push(line.slice(0, line.indexOf('```')));
      fenced = !fenced;
      inPaste = false;
      continue;
    }
    // Output runs on to the next blank line, unless a question follows it directly.
    const continues: boolean = inPaste && line !== '' && !line.endsWith('?');
    inPaste = continues || isPasted(line) || /^(?: {4}|\t)(?!\s*(?:[-*]|\d+\.) )/.test(raw);
    (fenced || inPaste ? pasted : typed).push(line);
    if (pasted.length > 0) linesBeforePaste ??= typed.length;
  }
  return {
    prose: proseOf(typed),
    lead: proseOf(typed.slice(0, linesBeforePaste)),
    problem: pasted.find((line) => PROBLEM.test(line)),
    paste: oneLine(pasted.filter((line) => /\p{L}/u.test(line)).join(' '), PROSE_LIMIT),
  };
}

/** "<Button> does not show its icon" only starts as output does. */
function isLoneSentence(lines: readonly string[]): boolean {
  const [line = '', ...others] = lines.map((each) => oneLine(each)).filter((each) => each !== '');
  return others.length === 0 && isPasted(line) && WORDS_IN_A_ROW.test(line) && !PROBLEM.test(line);
}

function isPasted(line: string): boolean {
  const isTagged = /^\[[\w -]+\] \p{L}/u.test(line) && !/^\[(?:[A-Z]{4,7}|\d[\d -]*)\]/.test(line);
  return !isTagged && PASTED_LINE.test(line);
}

function proseOf(lines: readonly string[]): string {
  let text = '';
  for (const [index, line] of lines.entries()) {
    const words = line.replace(LIST_MARK, '').trim();
    if (words === '') continue;
    const startsAnew = lines[index - 1] === '' || words !== line.trim() || /^\p{Lu}/u.test(words);
    const separator = startsAnew && /[\p{L}\p{N}`]$/u.test(text) ? '; ' : ' ';
    text = text === '' ? words : `${text}${separator}${words}`;
  }
  return text
    .replace(PERSONA, '')
    .replace(
      FORGE_URL,
      (_url, kind: string, number: string) => `${kind === 'issues' ? 'issue' : 'PR'} #${number}`,
    )
    .slice(0, PROSE_LIMIT);
}

export function isProcessWord(word: string): boolean {
  return PROCESS.has(word);
}

export function subjectWords(prose: string): string[] {
  const plain = prose.replace(URL, '').replace(REFERENCE, '').replaceAll('’', "'").toLowerCase();
  const words = plain.match(WORD) ?? [];
  return words.map((word) => word.replace(/\.+$/, '')).filter((word) => !FILLER.has(word));
}
