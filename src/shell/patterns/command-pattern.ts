import { posix } from 'node:path';
import { alternativesOf } from '../../base/glob/choices.js';
import { matchesName } from '../../base/glob/name.js';
import { isGlob, matchesPath } from '../../base/glob/path-pattern.js';
import { matchesWord } from '../../base/glob/wildcard.js';
import { joinPath } from '../paths.js';
import type { Segment } from '../segment.js';
import { wrappedCommands } from '../wrapped-commands.js';
import {
  commandWords,
  type CommandWords,
  isFlag,
  isTextPattern,
  lastPart,
  withoutLeadingDot,
} from './command-words.js';
import { scriptsRun } from './scripts-run.js';

/** Gives a file's path from the repository's root, or none for one outside it. */
export type Locate = (fromStart: string) => string[];

export interface CommandLine {
  text: string;
  invocations: Invocation[];
  locate: Locate;
}

interface Invocation {
  /** As written, or by the name that it is known by. */
  name: string;
  args: string[];
  directory: string | undefined;
  /** `name` is a file that an interpreter was given, and was not looked up on the PATH. */
  isScript: boolean;
  /** It stands among the arguments of an unknown program, and nothing says that it is run. */
  isGuess?: boolean;
  /** PowerShell runs it, to which neither case nor the kind of slash matters in a name. */
  isPowerShell?: boolean;
  /** It is a cmdlet or a script, whose `-Force` is one word in any case, and no cluster of letters. */
  hasParameters?: boolean;
}

const SHORT_FLAGS = /^-[A-Za-z]+$/;
const PARAMETER = /^-[A-Z][a-z]{2}/;
const INSTALLED = /^\/(?:.*\/)?s?bin\/[^/]+$/;
/** The start of a path that only the shell knows, as in `$ROOT/scripts/x`. */
const EXPANDED_START = /^.*[$`][^/]*\//s;

/** Without `locate`, the command is taken to start at the repository's root. */
export function commandLine(
  text: string,
  segments: readonly Segment[],
  locate: Locate = (path) => [path],
): CommandLine {
  const invocations = segments.flatMap((segment, at) => [
    ...invocationsOf(segment, segments[at - 1]),
    ...wrappedCommands(segment).flatMap(({ segment: inner, isGuess }) =>
      invocationsOf(inner, undefined).map((invocation) => ({ ...invocation, isGuess })),
    ),
  ]);
  return { text, invocations, locate };
}

/**
 * Whether a guard's pattern fits a command line. Its words name the program and its first operands,
 * its flags may come anywhere, and `*` stands for part of a word or for several words. A pattern
 * that starts with a flag fits any program. One that starts with `*` is matched on the whole text.
 */
export function matchesCommand(pattern: string, { text, invocations, locate }: CommandLine) {
  if (isTextPattern(pattern)) return matchesWord(`${squeezed(pattern)}*`, squeezed(text));
  const words = commandWords(pattern);
  const { program, operands, flags } = words;
  // One word could be any program's subcommand, and a path any program's input.
  const isTelling =
    /^[\w-]+$/.test(program ?? '') && [...operands, ...flags].some((word) => word !== '*');
  return invocations.some((invocation) => {
    if (invocation.isGuess && !isTelling) return false;
    if (fitsInvocation(words, invocation, locate)) return true;
    return invocation.isPowerShell === true && fitsAsPowerShell(words, invocation, locate);
  });
}

function fitsInvocation(words: CommandWords, invocation: Invocation, locate: Locate): boolean {
  const { program, operands, flags } = words;
  if (!flags.every((flag) => hasFlag(invocation, flag))) return false;
  if (program === undefined) return true;
  return (
    startsWithOperands(invocation.args, operands) &&
    alternativesOf(program).some((each) => isProgram(each, invocation, locate))
  );
}

/** A program's own flags keep their case, since `-d` is not `-D`. */
function fitsAsPowerShell(words: CommandWords, invocation: Invocation, locate: Locate): boolean {
  const name = (word: string) => word.replaceAll('\\', '/').toLowerCase();
  const { hasParameters } = invocation;
  const argument = (word: string) => (isFlag(word) && !hasParameters ? word : name(word));
  return fitsInvocation(
    {
      program: words.program && name(words.program),
      operands: words.operands.map(argument),
      flags: words.flags.map(argument),
    },
    { ...invocation, name: name(invocation.name), args: invocation.args.map(argument) },
    (path) => locate(path).map(name),
  );
}

/** What runs, each wrapper around it, such as `sudo` or `npx`, and the script that it is given. */
function invocationsOf(segment: Segment, previous: Segment | undefined): Invocation[] {
  const { program, path, args, written, spellings, wrappers, directory } = segment;
  const starts = wrappers.map((wrapper) => written.findIndex((word) => lastPart(word) === wrapper));
  const wrapped = starts.filter((start) => start > 0).map((start) => written.slice(start));
  const knownAs = path.slice(0, path.lastIndexOf('/') + 1) + program;
  const invocation = ([name = '', ...rest]: string[], isScript: boolean) => ({
    name,
    args: rest,
    directory,
    isScript,
    isPowerShell: spellings !== undefined,
    hasParameters: spellings !== undefined && rest.some((arg) => PARAMETER.test(arg)),
  });
  return [
    ...[[knownAs, ...args], [path, ...args], written, ...(spellings ?? []), ...wrapped].map(
      (each) => invocation(each, false),
    ),
    ...scriptsRun(segment, previous).map((each) => invocation(each, true)),
  ];
}

function isProgram(pattern: string, invocation: Invocation, locate: Locate): boolean {
  const { name, directory, isScript } = invocation;
  const wanted = withoutLeadingDot(pattern);
  const isAnywhere = !wanted.includes('/') && (wanted === pattern || !isGlob(wanted));
  if (isAnywhere) {
    // `test` names a program, and says nothing of `node test`.
    return (!isScript || pattern.includes('.')) && matchesName(wanted, lastPart(name));
  }

  // `bin/rails` is also `rails`, and `/usr/bin/rm` is `/bin/rm`.
  const isOnPath = !isScript && !name.includes('/');
  if (isOnPath) return name !== '' && name === lastPart(wanted);
  if (INSTALLED.test(wanted) && INSTALLED.test(name) && lastPart(name) === lastPart(wanted))
    return true;

  const fits = (path: string) =>
    fitsFromStart(wanted, path) && (wanted.includes('/') || !path.includes('/'));
  const asWritten = [name, name.replace(EXPANDED_START, '')].map((each) => posix.normalize(each));
  if (asWritten.some(fits)) return true;
  const fromStart = joinPath(directory, name);
  return fromStart !== undefined && (fits(fromStart) || locate(fromStart).some(fits));
}

/** Either both are absolute, or neither is. */
function fitsFromStart(pattern: string, path: string): boolean {
  const isAbsolute = path.startsWith('/');
  if (isAbsolute !== pattern.startsWith('/')) return false;
  return matchesPath(`/${pattern}`, isAbsolute ? path.slice(1) : path);
}

function hasFlag({ args, hasParameters }: Invocation, flag: string): boolean {
  if (args.some((arg) => matchesWord(flag, arg) || arg.startsWith(`${flag}=`))) return true;
  if (hasParameters) return false;
  // -rf is also -fr and -r -f.
  const letters = args.filter((arg) => SHORT_FLAGS.test(arg)).join('');
  return SHORT_FLAGS.test(flag) && Array.from(flag).every((letter) => letters.includes(letter));
}

/** A word after a flag may be that flag's value, and so may be passed over. */
function startsWithOperands(args: readonly string[], operands: readonly string[]): boolean {
  let matched = new Set([0]);
  for (const [position, arg] of args.entries()) {
    if (matched.has(operands.length)) return true;
    if (isFlag(arg)) continue;
    const next = new Set(isFlag(args[position - 1] ?? '') ? matched : []);
    for (const count of matched) {
      const operand = operands[count] ?? '';
      if (isOperand(operand, arg)) next.add(count + 1);
      if (operand === '*') next.add(count);
    }
    matched = next;
  }
  return [...matched].some((count) => operands.slice(count).every((operand) => operand === '*'));
}

/** An operand may be a branch or an address as well as a path, so its `*` passes over slashes. */
function isOperand(pattern: string, arg: string): boolean {
  if (matchesWord(pattern, arg)) return true;
  const [wanted, path] = [withoutLeadingDot(pattern), withoutLeadingDot(arg)];
  // `./*` is not every operand.
  if (wanted === '*') return path === '*';
  const isMoreThanStars = isGlob(wanted.replaceAll('*', '')) || wanted.includes('**/');
  return matchesWord(wanted, path) || (isMoreThanStars && fitsFromStart(wanted, path));
}

function squeezed(text: string): string {
  return text.toLowerCase().replace(/\s+/g, ' ').trim();
}
