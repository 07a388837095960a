/** Works out from a plain lesson's text which calls it is about. That is done once, so that no hook has to. */
import { dirname } from 'node:path';
import { distinct, groupBy } from '../../base/groups.js';
import { termsOf } from '../../base/terms.js';
import { PROGRAM_KINDS } from '../../shell/kinds/programs.js';
import type { Learning } from '../../store/memory/learning.js';
import { forbiddenTerms, isProgramName, type Mentions, mentionsIn } from '../lessons/mentions.js';
import { literalCue, phraseCues, subjectCue } from './cues.js';
import type { Rows } from './table.js';
import { termWeigher } from './vocabulary.js';

/** A flag or a file's name that stands in the lesson letter for letter, and a command that does. */
const LITERAL_WEIGHT = 1;
const PHRASE_WEIGHT = 1.1;
/** "go build" and "make sure" may be plain English. */
const UNSURE_PHRASE_WEIGHT = 0.4;
const FORBIDDEN_WEIGHT = 0.5;
/** The weight of a word that any request has. */
const EVERYDAY = 0.1;
/** Of a program that is named only with its subcommand, or as the one to use. */
const PROGRAM_WEIGHT = 0.3;
const SUBJECT_TERMS = 3;
const SUBJECT_WEIGHT = 0.55;
/** As in `Content-Type`, whose parts say less than the whole. */
const COMPOUND = /\b[A-Z]\w+(?:-[A-Z]\w+)+/g;
const IMAGINED_NOTES = 30;
/** A cue that more lessons have tells none of them apart, and would only cost time. */
const MOST_HOLDERS = 50;
const MOST_IDENTIFIERS = 300;
const TEXT_READ = 1000;

/** Takes the learnings in the order of their numbers. */
export function cueRows(
  learnings: readonly Learning[],
  everywhere: ReadonlySet<string>,
): [string, unknown][] {
  const weightOf = termWeigher();
  const postings = new Map<string, [number, number][]>();
  const identifiers: Rows['identifiers'] = [];
  for (const [note, learning] of learnings.entries()) {
    if (!isPlain(learning)) continue;
    const text = cueText(learning);
    const mentions = mentionsIn(text);
    for (const [cue, weight] of cuesOf(text, mentions, weightOf)) {
      const list = postings.get(cue) ?? [];
      if (!everywhere.has(cue)) list.push([note, weight]);
      postings.set(cue, list);
    }
    for (const name of mentions.identifiers) {
      // `console.log` looks like a file's name, and is code only where it is called.
      identifiers.push([note, mentions.paths.includes(name) ? `${name}(` : name]);
    }
  }

  const total = learnings.length + IMAGINED_NOTES;
  const rows = [...postings]
    .filter(([, list]) => list.length > 0 && list.length <= MOST_HOLDERS)
    .map(([cue, list]): [string, unknown] => {
      const rarity = Math.log(total / list.length) / Math.log(total);
      return [
        `cue ${cue}`,
        list.map(([note, weight]) => [note, Number((weight * rarity).toFixed(2))]),
      ];
    });
  return [...rows, ['identifiers', identifiers.slice(0, MOST_IDENTIFIERS)]];
}

/** The files that a plain lesson names, or that the agent had just changed, as patterns. */
export function namedPaths(learning: Learning): string[] {
  if (!isPlain(learning)) return [];
  const { paths, spans } = mentionsIn(cueText(learning));
  // A folder in a command is only an example.
  const isExample = (word: string) =>
    !/\.\w+$/.test(word) && spans.some((span) => span.includes(` ${word}`));
  const named = paths
    .filter((word) => !isExample(word))
    .flatMap((word) => {
      const path = word.replace(/^\.?\/|\/(?:\.\.\.)?$/g, '');
      // `.snap` may be a name or an ending. A lone folder, such as `src/`, says too little.
      if (/^\.\w+$/.test(path)) return `*${path}`;
      if (path.includes('/')) return `**/${path}`;
      return path.includes('.') ? path : [];
    });
  return distinct([...named, ...(learning.inferred?.paths ?? [])]);
}

/** The terms that so many of a repository's paths have that they say nothing of any. */
export function termsEverywhere(files: readonly string[]): Set<string> {
  const [sampled, fewestFiles, share] = [2000, 20, 0.25];
  const step = Math.ceil(files.length / sampled);
  const sample = files.filter((_, position) => position % step === 0);
  const terms = groupBy(
    sample.flatMap((file) => distinct(termsOf(dirname(file)))),
    (term) => term,
  );
  const least = Math.max(fewestFiles, sample.length * share);
  return new Set([...terms].filter(([, all]) => all.length >= least).map(([term]) => term));
}

/** Whoever named its triggers has said when it applies. */
export function isPlain({ onCommands, paths, guard, repeats }: Learning): boolean {
  return onCommands.length + paths.length === 0 && !guard && !repeats;
}

function cueText({ text, when, tags }: Learning): string {
  return [text.slice(0, TEXT_READ), when ?? [], ...tags].flat().join('. ');
}

function cuesOf(
  text: string,
  mentions: Mentions,
  weightOf: (term: string) => number,
): Map<string, number> {
  const { spans, words, flags, paths } = mentions;
  const forbidden = forbiddenTerms(text);
  // The folders of a path are those of many other files.
  const prose = paths.reduce(
    (rest, path) => (path.includes('/') ? rest.replaceAll(path, ' ') : rest),
    text,
  );
  const terms = termsOf(
    prose.replace(COMPOUND, (compound) => compound.replaceAll('-', '').toLowerCase()),
  );
  const cues = new Map<string, number>();
  for (const [position, term] of terms.entries()) {
    const weight = weightOf(term);
    const isEveryday = weight <= EVERYDAY;
    cues.set(
      term,
      forbidden.has(term) && !isEveryday ? Math.max(weight, FORBIDDEN_WEIGHT) : weight,
    );
    if (position < SUBJECT_TERMS && !isEveryday) cues.set(subjectCue(term), SUBJECT_WEIGHT);
  }
  for (const flag of flags) cues.set(literalCue(flag), LITERAL_WEIGHT);
  for (const path of paths) cues.set(literalCue(path), LITERAL_WEIGHT);

  const commands = spans.map((span) => span.split(/\s+/)).filter(({ length }) => length > 1);
  for (const command of commands) {
    for (const phrase of phraseCues(command)) cues.set(phrase, PHRASE_WEIGHT);
  }
  const programs = distinct([
    ...words.filter(isProgramName),
    ...commands.map(([program]) => program),
  ]);
  const forbidsProgram = programs.some((program) => forbidden.has(termsOf(program).at(-1) ?? ''));
  for (const program of programs) {
    const term = termsOf(program).at(-1) ?? '';
    const following = words.flatMap((word, position) =>
      word === program ? (words[position + 1] ?? '') : [],
    );
    const verbs = following.filter(
      (word) => text.includes(`${program} ${word}`) && termsOf(word).length > 0,
    );
    for (const phrase of verbs.flatMap((verb) => phraseCues([program, verb]))) {
      if (!cues.has(phrase))
        cues.set(phrase, weightOf(term) > EVERYDAY ? PHRASE_WEIGHT : UNSURE_PHRASE_WEIGHT);
    }
    const takesVerbs = (PROGRAM_KINDS.get(program) ?? 'git') === 'git';
    const isAside =
      (takesVerbs && verbs.length === following.length) || (forbidsProgram && !forbidden.has(term));
    if (isAside) cues.set(term, Math.min(PROGRAM_WEIGHT, weightOf(term)));
  }
  return cues;
}
