import { wordSet } from '../../base/text.js';
import { hasShortOption, operands } from '../arguments.js';
import { outputRedirect, type Segment, type Word } from '../segment.js';

/** A file that a segment writes by a redirect or through `tee`. */
export interface Destination {
  target: Word;
  appends: boolean;
}

export function destinations(segment: Segment): Destination[] {
  if (segment.redirects.length === 0 && segment.program !== 'tee') return [];
  const found: Destination[] = [];
  if (segment.program === 'tee') {
    const appends = hasShortOption(segment.args, 'a') || segment.args.includes('--append');
    for (const target of operands(segment.words)) found.push({ target, appends });
  }
  const redirect = outputRedirect(segment);
  if (redirect) found.push({ target: redirect.target, appends: redirect.operator.endsWith('>>') });
  return found.filter(({ target }) => !target.value.startsWith('/dev/'));
}

const SCRIPT_OPTION = /^(?:-[A-Za-z\d]{0,8}[eE]|--expression)$/;
const IN_PLACE = /^(?:-[nrEpslaw\d]{0,8}i|--in-place)/;
const EDITORS = wordSet('sed perl');

/** The scripts and files of `sed -i` or `perl -i`. */
export function inPlaceEdit(segment: Segment): { scripts: Word[]; files: Word[] } | undefined {
  const { program, args, words } = segment;
  if (!EDITORS.has(program) || !args.some((arg) => IN_PLACE.test(arg))) return undefined;
  const scripts: Word[] = [];
  const files: Word[] = [];
  words.forEach((word, index) => {
    const previous = args[index - 1] ?? '';
    // BSD sed takes the backup suffix as a word of its own.
    if (previous === '-i' && /^(?:\.\w*)?$/.test(word.value) && index < args.length - 1) return;
    const takesScript =
      SCRIPT_OPTION.test(previous) && !(program === 'sed' && previous.endsWith('E'));
    if (takesScript || previous === '-f' || word.value.startsWith('--expression='))
      scripts.push(word);
    else if (!word.value.startsWith('-')) files.push(word);
  });
  return scripts.length > 0
    ? { scripts, files }
    : { scripts: files.slice(0, 1), files: files.slice(1) };
}
