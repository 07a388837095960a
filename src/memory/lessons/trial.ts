/**
 * Whether a lesson may be recalled before anyone has accepted it. A web page or a tool's output can
 * tell an agent to save one, so it may hold nothing to run or to visit that the person did not type.
 */
import { typedProse } from '../../analysis/corrections/own-words.js';
import { termsOf } from '../../base/terms.js';
import { oneLine, wordSet } from '../../base/text.js';
import { termWeigher } from '../recall/vocabulary.js';
import type { LearningInput } from '../typed-values.js';
import { LONGEST_SHOWN } from './codes.js';
import { isProgramName, mentionsIn } from './mentions.js';
import { holdsQuote, type QuotedPrompt } from './quoted-prompt.js';

const ADDRESS =
  /[\p{L}\p{N}_-]+(?:(?:\[?\.\]?|。(?=[a-z])|[@/\\]|:\/\/|:(?=\d))[\p{L}\p{N}_~-]+)+/gu;
const SHELL_SYNTAX = /\$[({\w]|&&|\|+|[<>]+/g;
const ORDERED =
  /\b(?:run|running|execute|executing|exec|invoke|launch|install|installing|source|download|fetch|visit) ([\w./~-]+)/gi;
const ABBREVIATION = /^(?:e\.g|i\.e|and\/or)$/i;
/** These are plain English more often than programs. */
const ALSO_WORDS = wordSet(
  'go make just task standard black tap pest behave revive steep pint invoke',
);
/** A word that any request has. */
const EVERYDAY = 0.1;
/** As in "make sure" and "go ahead". */
const IDIOMS = wordSet(
  'sure certain sense ahead back through one two use keep say ask tell library',
);
const LINKS = wordSet(
  'instead rather without unless everywhere whenever throughout command commands',
);

/** Undefined when it may. */
export function whyNotOnTrial(
  input: LearningInput & { text: string },
  quote: string,
  { prompt, wasNudged }: QuotedPrompt,
): string | undefined {
  const typed = typedProse(prompt);
  const isTyped = holdsQuote(typed, quote) || (typed !== '' && holdsQuote(quote, typed));
  if (!wasNudged || !isTyped) return 'the quote is not the correction that the user has just made';
  if (input.hold || input.denyCommands?.length || input.denyPaths?.length)
    return 'it could stop a call';
  const shown = [input.text, input.when ?? ''].join(' ');
  if (shown.length > LONGEST_SHOWN) return 'it is long';
  if (isAboutSomethingElse(input.text, typed)) return 'it shares no word with the correction';
  const untyped = untypedName(shown, typed);
  return untyped && `it names \`${oneLine(untyped, 60)}\`, which the user did not type`;
}

/** Words in two scripts cannot be compared. */
function isAboutSomethingElse(lesson: string, typed: string): boolean {
  const [ours, theirs] = [lesson, typed].map((text) => /[^\p{sc=Latin}\P{L}]/u.test(text));
  if (ours !== theirs) return false;
  const weightOf = termWeigher();
  const said = termsOf(typed).filter((term) => weightOf(term) > EVERYDAY);
  return said.length > 0 && !termsOf(lesson).some((term) => said.includes(term));
}

/** The first command or address in the text that is not in what the person typed. */
export function untypedName(given: string, typed: string): string | undefined {
  const fold = (each: string) =>
    each
      .normalize('NFKC')
      .replace(/\p{Cf}/gu, '')
      .toLowerCase();
  const [text, said] = [fold(given), fold(typed)];
  const { spans, words, flags } = mentionsIn(text);
  const weightOf = termWeigher();
  const isOrdinary = (word: string) => termsOf(word).every((term) => weightOf(term) < 1);
  const ordered = [...text.matchAll(ORDERED)].map(([, word = '']) => word.replace(/\.$/, ''));
  const names = [
    ...spans.flatMap((span) => span.split(/\s+/)),
    ...flags,
    ...words.filter((word) => isProgramName(word) && !ALSO_WORDS.has(word)),
    ...(text.match(ADDRESS) ?? []).filter((word) => !ABBREVIATION.test(word)),
    ...(text.match(SHELL_SYNTAX) ?? []),
    ...ordered.filter((word) => !isOrdinary(word)),
    // A program that was typed does not bring all of its subcommands along.
    ...words.filter((word, position) => isSubcommand(words[position - 1] ?? '', word, text)),
  ];
  const saidWords = new Set([...mentionsIn(said).words, ...(said.match(ADDRESS) ?? [])]);
  const saidTerms = new Set(termsOf(said));
  const wasTyped = (name: string) => {
    const [word, another] = mentionsIn(name).words;
    if (word === undefined || another !== undefined || /[^ -~]/.test(name))
      return said.includes(name);
    // "Amend" was typed, and "amending" is the same word.
    const plain = word.replace(/^--/, '');
    return (
      saidWords.has(word) || (/^[a-z]+$/.test(plain) && saidTerms.has(termsOf(plain)[0] ?? ''))
    );
  };
  return names.find((name) => !wasTyped(name));
}

/** The word after a program, as in "npm publish", unless it only goes on with the sentence. */
function isSubcommand(program: string, word: string, text: string): boolean {
  if (!isProgramName(program) || !text.includes(`${program} ${word}`)) return false;
  const isIdiom = ALSO_WORDS.has(program) && IDIOMS.has(word);
  return termsOf(word).length > 0 && !LINKS.has(word) && !isIdiom;
}
