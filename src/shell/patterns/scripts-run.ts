import { wordSet } from '../../base/text.js';
import { operands, skipOptions } from '../arguments.js';
import type { Segment } from '../segment.js';

interface Interpreter {
  /** Options whose value is the next word. */
  valued: ReadonlySet<string>;
  /** An option with which it runs no file: it only checks one, or is given its code as text. */
  runsNoFile?: RegExp;
}

const SHELL = { valued: wordSet('-o -O -eo -euo -euxo --rcfile'), runsNoFile: /^-[a-z]*[nc]/ };
const JAVASCRIPT = {
  valued: wordSet('-r --require --import --loader --env-file --config --project --tsconfig'),
  runsNoFile: /^(?:-[cep]|--check|--eval|--print)$/,
};
const OTHER = { valued: wordSet('-I -W -X -d'), runsNoFile: /^-[ce]$/ };
const POWERSHELL = { valued: wordSet('-ExecutionPolicy -executionpolicy -ep -WorkingDirectory') };

const INTERPRETERS = new Map(
  (
    [
      ['sh bash zsh dash ksh fish source .', SHELL],
      ['node deno bun tsx ts-node zx', JAVASCRIPT],
      ['python ruby perl php lua Rscript go', OTHER],
      ['pwsh powershell', POWERSHELL],
    ] as [string, Interpreter][]
  ).flatMap(([names, interpreter]) => [...wordSet(names)].map((name) => [name, interpreter])),
);

/**
 * The files that a segment hands to an interpreter, each followed by its arguments: `bash x`,
 * `deno run x`, `sh < x` and `cat x | sh`.
 */
export function scriptsRun(segment: Segment, previous: Segment | undefined): string[][] {
  const { program, words, args, redirects, before } = segment;
  const interpreter = INTERPRETERS.get(program);
  if (!interpreter) return [];
  const { valued, runsNoFile } = interpreter;
  let start = skipOptions(words, 0, valued);
  if (args[start] === 'run') start = skipOptions(words, start + 1, valued);
  if (args.slice(0, start).some((option) => runsNoFile?.test(option))) return [];
  if (start < args.length) return [args.slice(start)];

  const redirected = redirects.filter(({ operator }) => operator === '<');
  const piped = before === '|' && previous?.program === 'cat' ? operands(previous.words) : [];
  return [...redirected.map(({ target }) => target), ...piped].map(({ value }) => [value]);
}
