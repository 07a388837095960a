/** The script that a shell is given as text. */
import { wordSet } from '../base/text.js';
import { hasShortOption, operands } from './arguments.js';
import { POWERSHELL, type Dialect } from './dialect.js';
import type { Segment, Word } from './segment.js';

export interface InlineScript {
  word: Word;
  dialect: Dialect;
}

const SHELLS = wordSet('sh bash zsh dash ksh');
const SHELL_VALUED = wordSet('-o -O -eo -euo -euxo');
const POWERSHELL_VALUED = /^-(?:ex\w*|ep|w|wi\w*|wd|wo\w*|[io]f|inp\w*|o|ou\w*|v|ve\w*|conf\w*)$/i;
const COMMAND_OPTION = /^[-/]c(?:o|om|omm|omma|omman|ommand)?$/i;
const ENCODED_OPTION = /^-e(?:c|n\w*)?$/i;

/** That of `bash -c '…'`, `bash <<EOF`, `eval '…'`, `pwsh -Command …` or `cmd /c …`. */
export function inlineScript(segment: Segment): InlineScript | undefined {
  const windowsScript = powerShellScript(segment) ?? cmdScript(segment);
  if (windowsScript) return { word: windowsScript, dialect: POWERSHELL };
  const word = bashScript(segment);
  return word && { word, dialect: 'bash' };
}

function bashScript({ program, args, words, heredoc }: Segment): Word | undefined {
  if (program === 'eval') return words.length === 1 && words[0]?.literal ? words[0] : undefined;
  if (!SHELLS.has(program)) return undefined;
  const [first] = operands(words, SHELL_VALUED);
  if (!first) return heredoc;
  return hasShortOption(args.slice(0, words.indexOf(first)), 'c') ? first : undefined;
}

function powerShellScript({ program, args, words, heredoc }: Segment): Word | undefined {
  if (program !== 'pwsh' && program !== 'powershell') return undefined;
  for (const [index, { value }] of words.entries()) {
    const next = words[index + 1];
    if (COMMAND_OPTION.test(value)) {
      return !next || next.value === '-' ? heredoc : asOneWord(words.slice(index + 1));
    }
    if (next && ENCODED_OPTION.test(value)) {
      return { ...next, value: Buffer.from(next.value, 'base64').toString('utf16le') };
    }
    if (/^-f(?:i|il|ile)?$/i.test(value)) return undefined;
    if (value.startsWith('-') || POWERSHELL_VALUED.test(args[index - 1] ?? '')) continue;
    // Its first operand is a command to Windows PowerShell, and a file to the newer one.
    return program === 'powershell' ? asOneWord(words.slice(index)) : undefined;
  }
  return heredoc;
}

/** PowerShell's reader serves for cmd's one-liners too. Git Bash needs the slash doubled. */
function cmdScript({ program, args, words }: Segment): Word | undefined {
  const option = program === 'cmd' ? args.findIndex((arg) => /^\/\/?[ck]$/i.test(arg)) : -1;
  const script = option < 0 ? undefined : asOneWord(words.slice(option + 1));
  if (!script || !/%\w+%/.test(script.value)) return script;
  return { ...script, value: script.value.replace(/%(\w+)%/g, '$${$1}') };
}

function asOneWord(words: readonly Word[]): Word | undefined {
  const [first] = words;
  if (!first || words.length === 1) return first;
  return {
    value: words.map(({ value }) => (/\s/.test(value) ? `"${value}"` : value)).join(' '),
    literal: words.every(({ literal }) => literal),
    start: Math.min(...words.map(({ start }) => start)),
    end: Math.max(...words.map(({ end }) => end)),
  };
}
