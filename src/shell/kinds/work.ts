import { wordSet } from '../../base/text.js';
import type { Segment } from '../segment.js';

/** Programs that look, or shape output. They neither fail instructively nor repair anything. */
export const ONLOOKERS = wordSet(`
  cd pwd ls cat head tail less grep egrep rg ag find fd wc sort uniq cut tr awk sed jq tee echo
  printf which type command file stat du df diff tree ps lsof env printenv test [ [[ true false
  sleep date xargs set`);
const GIT_ONLOOKERS = wordSet(
  'status log diff show blame grep ls-files ls-tree rev-parse cat-file',
);
const INQUIRIES = wordSet('help list ls ps tasks show status info view logs which version');

/** False for a call that only looks around. */
export function doesWork({
  program,
  args,
  captured,
}: Pick<Segment, 'program' | 'args' | 'captured'>): boolean {
  if (program === '' || captured || ONLOOKERS.has(program)) return false;
  if (INQUIRIES.has(args[0] ?? '')) return false;
  if (args.includes('--help') || args.at(-1) === '--version') return false;
  if (program === 'kubectl' && (args[0] === 'get' || args[0] === 'describe')) return false;
  return program !== 'git' || !GIT_ONLOOKERS.has(args[0] ?? '');
}
