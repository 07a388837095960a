import { wordSet } from '../../base/text.js';
import type { Segment } from '../segment.js';
import { PROGRAM_KINDS } from './programs.js';

/** Programs that look, or shape output. They neither fail instructively nor repair anything. */
const ONLOOKERS = wordSet(`
  cd pwd ls cat head tail less grep egrep rg ag find fd wc sort uniq cut tr awk sed jq tee echo
  printf which type command file stat du df diff tree ps lsof env printenv test [ [[ true false
  sleep date xargs set`);
const GIT_ONLOOKERS = wordSet(
  'status log diff show blame grep ls-files ls-tree rev-parse cat-file',
);
const INQUIRIES = wordSet('help list ls ps tasks show status info view logs which version');

const SUBCOMMAND = /^[a-z][a-z0-9:_-]{0,30}$/;
const FOLDERS = wordSet('src lib app apps packages tests');
/** After these verbs, and in these programs, it takes two words to say what is done. */
const TAKES_TWO_WORDS = wordSet('run exec gh glab aws az gcloud docker podman');

/** False for a call that only looks around. */
export function doesWork({ program, args, captured }: Segment): boolean {
  if (program === '' || captured || ONLOOKERS.has(program)) return false;
  if (INQUIRIES.has(args[0] ?? '')) return false;
  if (args.includes('--help') || args.at(-1) === '--version') return false;
  if (program === 'kubectl' && (args[0] === 'get' || args[0] === 'describe')) return false;
  return program !== 'git' || !GIT_ONLOOKERS.has(args[0] ?? '');
}

/** What a person would call it, such as `git push` or `npm run lint`. It is also a command pattern. */
export function callName({ program, args }: Segment): string {
  const isPlainTool = ONLOOKERS.has(program) || (PROGRAM_KINDS.get(program) ?? 'git') !== 'git';
  const [first = '', second = ''] = args;
  if (isPlainTool || !SUBCOMMAND.test(first) || FOLDERS.has(first)) return program;
  const takesTwo = TAKES_TWO_WORDS.has(program) || TAKES_TWO_WORDS.has(first);
  return takesTwo && SUBCOMMAND.test(second)
    ? `${program} ${first} ${second}`
    : `${program} ${first}`;
}
