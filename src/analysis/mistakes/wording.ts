/** What a machine saw fits a template. */
import { distinct, groupBy } from '../../base/groups.js';
import { counted, listed, oneLine } from '../../base/text.js';
import type { Category } from '../drafts/draft.js';
import { signatureOf } from '../loops/signature.js';
import { EMPTY_GLOB_KEY, FAILED_CD_KEY } from './faults.js';
import { findingsOf } from './findings.js';
import type { RecurringMistake } from './recurring.js';
import type { Sighting } from './sighting.js';

export interface WordedMistake {
  text: string;
  category: Category;
  onCommands: string[];
  paths: string[];
  signature?: string;
  /** Low where it can say what goes wrong, but not what to do. */
  severity?: 'low';
}

type Mistake = RecurringMistake<unknown>;

/** Faults of the shell whose cure is always the same. */
const KNOWN_ADVICE = new Map([
  [
    FAILED_CD_KEY,
    'The shell stays where an earlier `cd` left it, so a second `cd` with a path from the root fails. Stay at the root, and give commands the path.',
  ],
  [
    EMPTY_GLOB_KEY,
    'Quote patterns and URLs in commands, or use `find`: in zsh, a pattern that matches no file stops the whole command with "no matches found".',
  ],
]);
const QUOTED = 140;
const MOST_TRIGGERS = 3;
const TEST_FILE = /[._](?:test|spec)\.\w+$/;

export function wordMistake(mistake: Mistake): WordedMistake {
  const { sightings, sessions } = mistake;
  const word = { lint: lintLesson, path: pathLesson, error: errorLesson }[
    sightings[0]?.kind ?? 'error'
  ];
  const { text, ...rest } = word(mistake);
  const count = `${counted(sightings.length, 'time')} in ${counted(sessions.length, 'session')}`;
  return { ...rest, text: `${text} (Seen ${count}.)` };
}

/** For where the count is shown apart. */
export function withoutCount(lesson: string): string {
  return lesson.replace(/ \(Seen [^()]*\)$/, '');
}

function lintLesson({ sightings, cure }: Mistake): WordedMistake {
  const [rule = ''] = commonest(sightings, 'subject');
  const [linter = ''] = commonest(sightings, 'call');
  const { findings, isVaried } = findingsOf(sightings);
  const paths = kindsOfFile(sightings.flatMap(({ file }) => file ?? []));
  const what = paths.length > 0 ? `${listed(paths, MOST_TRIGGERS)} files` : 'code';
  const quoted = findings.map((finding) => `"${oneLine(finding, QUOTED)}"`).join(' or ');
  const sentences = [
    `In ${what}, avoid what the lint rule \`${rule}\` reports${quoted && `: ${quoted}`}.`,
    cure ? `For example, ${cure.advice}.` : [],
    `\`${linter}\` fails on it.`,
  ];
  const onCommands = paths.length > 0 ? [] : [linter];
  const severity = (isVaried || findings.length === 0) && !cure ? 'low' : undefined;
  return { text: sentences.flat().join(' '), category: 'workflow', onCommands, paths, severity };
}

/** Patterns for the kinds of file that broke a rule, and for tests alone where only they did. */
function kindsOfFile(files: readonly string[]): string[] {
  const ending = files.every((file) => TEST_FILE.test(file)) ? TEST_FILE : /\.\w+$/;
  return distinct(files.map((file) => `*${ending.exec(file)?.[0] ?? ''}`)).slice(0, MOST_TRIGGERS);
}

function pathLesson({ sightings, sessions, cure }: Mistake): WordedMistake {
  const [path = ''] = commonest(sightings, 'subject');
  const advice = cure?.advice ?? `list ${folderOf(path)} before you guess at a name in it`;
  return {
    text: `There is no \`${path}\`; ${advice}.`,
    category: 'missing-context',
    // A name alone may be any word of a command.
    onCommands: /[/.]/.test(path) ? [`*${path}`] : [],
    paths: [path],
    severity: cure || sessions.length > 2 ? undefined : 'low',
  };
}

function folderOf(path: string): string {
  return path.includes('/') ? `\`${path.slice(0, path.lastIndexOf('/'))}\`` : 'the root';
}

function errorLesson({ key, sightings, cure }: Mistake): WordedMistake {
  const [line = ''] = commonest(sightings, 'subject');
  const calls = commonest(sightings, 'call').slice(0, MOST_TRIGGERS);
  const [fault] = commonest(sightings, 'fault');
  // It is the trigger only if it is what the occasions have in common.
  const [culprit] = commonest(sightings, 'culprit');
  const blamed =
    sightings.filter((each) => each.culprit === culprit).length * 2 > sightings.length
      ? culprit
      : undefined;
  const [call = ''] = calls;
  const failure = `fails with "${oneLine(line, QUOTED).replace(/[.:]$/, '')}"`;

  const signature = signatureOf(line);
  const category = fault === 'setup' || fault === 'shell' ? 'environment' : 'workflow';
  const known = KNOWN_ADVICE.get(key);
  if (known)
    return {
      text: known,
      category,
      onCommands: key === FAILED_CD_KEY ? ['cd'] : [],
      paths: [],
      signature,
    };

  const onCommands = calls
    .filter((each) => !/ (?:run|exec)$/.test(each))
    .map((each) => (blamed ? `${each} ${asPattern(blamed)}` : each));
  const lesson = { category, onCommands, signature } as const;
  if (cure) return { ...lesson, paths: [], text: `When \`${call}\` ${failure}, ${cure.advice}.` };
  if (fault === 'usage' || (fault === 'http' && blamed)) {
    const what = blamed
      ? `\`${blamed}\` with \`${call}\``
      : `\`${call}\` without checking how it is called`;
    const severity = blamed ? undefined : 'low';
    return { ...lesson, paths: [], text: `Do not use ${what}: it ${failure}.`, severity };
  }
  const text = `\`${call}\` often ${failure} here. If it does, find the cause or tell the user, and do not just run it again.`;
  return { ...lesson, paths: [], text, severity: 'low' };
}

function asPattern(word: string): string {
  return word.startsWith('-') ? word : `*${word.replace(/\*$/, '')}*`;
}

/** The values of a field, the most frequent first. */
function commonest<Field extends 'subject' | 'call' | 'message' | 'culprit' | 'fault'>(
  sightings: readonly Sighting[],
  field: Field,
): NonNullable<Sighting[Field]>[] {
  const groups = [...groupBy(sightings, (each) => each[field])];
  return groups
    .sort(([, a], [, b]) => b.length - a.length)
    .flatMap(([value]) => (value ? [value] : []));
}
