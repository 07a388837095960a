import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { findProgram, isProgram } from '../../base/programs.js';
import { wordSet } from '../../base/text.js';
import { operands } from '../../shell/arguments.js';
import { parseCommand, type Segment } from '../../shell/parse.js';
import { UNREAD } from '../../shell/segment.js';

type Variables = Partial<Record<string, string>>;

const BUILT_IN = wordSet(`. : [ [[ break builtin cd command continue declare echo eval exec exit
  export false hash kill let local mapfile printf pwd read readonly return set shift source test time
  trap true type ulimit umask unset wait`);
const INTERPRETERS = wordSet('. source bash sh zsh node bun deno tsx python ruby perl php');
const SCRIPT = /\.(sh|bash|[cm]?[jt]s|py|rb|pl|php)$/;

/** What a command would run that is not there. What depends on an unknown variable is passed over. */
export function missingPrograms(
  command: string,
  directory: string,
  variables: Variables,
): string[] {
  const problems = parseCommand(command).flatMap((segment) => {
    if (segment.remote || segment.program === UNREAD) return [];
    const pathOf = (word: string) => {
      const path = expanded(word, variables);
      // After a `cd`, a relative path may lead anywhere.
      return path && (isAbsolute(path) || segment.directory === '')
        ? resolve(directory, path)
        : undefined;
    };
    const [program = ''] = segment.written;
    const script = pathOf(scriptOf(segment) ?? '');
    return [
      program.includes('/') ? problemWithFile(pathOf(program)) : problemWithName(program),
      script && !existsSync(script) ? `${script} does not exist` : undefined,
    ];
  });
  return [...new Set(problems.filter((problem) => problem !== undefined))];
}

function scriptOf({ program, path, words, wrappers }: Segment): string | undefined {
  const candidate = INTERPRETERS.has(program)
    ? operands(words)[0]?.value
    : wrappers.length > 0 && path;
  return candidate && /^\S+$|^[/$~]/.test(candidate) && SCRIPT.test(candidate)
    ? candidate
    : undefined;
}

function problemWithName(name: string): string | undefined {
  const isKnown = !/^[\w.+-]+$/.test(name) || BUILT_IN.has(name) || findProgram(name);
  return isKnown ? undefined : `${name} is not on PATH`;
}

function problemWithFile(path: string | undefined): string | undefined {
  if (path === undefined || isProgram(path)) return undefined;
  return `${path} ${existsSync(path) ? 'is not executable' : 'does not exist'}`;
}

function expanded(word: string, variables: Variables): string | undefined {
  const known: Variables = { HOME: homedir(), ...variables };
  const path = word
    .replace(/^~(?=\/)/, '$HOME')
    .replace(
      /\$(?:\{(\w+)(?::-[^}]*)?\}|(\w+))/g,
      (whole, braced?: string, bare?: string) => known[braced ?? bare ?? ''] ?? whole,
    );
  return /[$`*]/.test(path) ? undefined : path;
}
