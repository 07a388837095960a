/** What a lesson's text names: commands, flags, paths and identifiers, and what it forbids. */
import { termsOf } from '../../base/terms.js';
import { wordSet } from '../../base/text.js';
import { PROGRAM_KINDS, SUBCOMMAND_KINDS, TASK_RUNNERS } from '../../shell/kinds/programs.js';

export interface Mentions {
  /** What stands in backticks. */
  spans: string[];
  /** Every word, without the punctuation around it. */
  words: string[];
  flags: string[];
  paths: string[];
  identifiers: string[];
}

const SPAN = /`([^`\n]{1,200})`/g;
const WORD = /[\w.@~$*/-][\w.@~$*/:=+-]*/g;
const FLAG = /^--?[a-z][\w-]+/i;
const PATH = /\/|^\*?\.[a-z]\w+|^[\w*-]{2,}(?:\.[\w-]+)*\.[a-z]\w{0,4}$/;
const IDENTIFIER = /^(?=.{5})[A-Za-z_][\w.]*(?:[a-z][A-Z]|\w_\w|\w\.[A-Za-z_])[\w.]*$/;
const NEGATED_CLAUSE =
  /\b(?:never|not|no|don['’]?t|avoid|instead of|rather than|stop)\b((?:(?![,;:.!?](?:\s|$)| (?:but|because|since|so|unless|or else) ).)*)/gi;
const OTHER_PROGRAMS = wordSet(`
  curl wget nc ncat ssh scp rsync sudo su sh bash zsh fish pwsh powershell eval rm dd chmod chown
  crontab python python3 node npx bunx uvx pipx ruby perl php java docker podman kubectl helm
  terraform aws az gcloud brew apt base64 openssl`);

export function mentionsIn(text: string): Mentions {
  const words = (text.match(WORD) ?? []).map((word) => word.replace(/[.:]+$/, '')).filter(Boolean);
  const called = (word: string) => text.includes(`${word}(`);
  return {
    spans: [...text.matchAll(SPAN)].map(([, span = '']) => span.trim()),
    words,
    flags: words.flatMap((word) => FLAG.exec(word)?.[0] ?? []),
    paths: words.filter((word) => PATH.test(word) && !/^-|:\/\/|=/.test(word) && !called(word)),
    identifiers: words.filter((word) => IDENTIFIER.test(word)),
  };
}

/** The terms that follow a "never" or a "not" in their clause. */
export function forbiddenTerms(text: string): Set<string> {
  return new Set([...text.matchAll(NEGATED_CLAUSE)].flatMap(([, clause = '']) => termsOf(clause)));
}

export function isProgramName(word: string): boolean {
  return [PROGRAM_KINDS, SUBCOMMAND_KINDS, TASK_RUNNERS, OTHER_PROGRAMS].some((names) =>
    names.has(word),
  );
}
