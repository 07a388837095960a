import { wordSet } from '../../base/text.js';
import type { Segment } from '../segment.js';
import { PROGRAM_KINDS } from './programs.js';
import { ONLOOKERS } from './work.js';

const SUBCOMMAND = /^[a-z][a-z0-9:_-]{0,30}$/;
const FOLDERS = wordSet('src lib app apps packages tests');
/** After these verbs, and in these programs, it takes two words to say what is done. */
const TAKES_TWO_WORDS = wordSet('run exec gh glab aws az gcloud docker podman');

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
