/** What one stage of a pipeline does, in the words of a POSIX shell. */
import { baseName, wordSet } from '../../base/text.js';
import { cmdletNamed, type Cmdlet, type Equivalent } from './cmdlets.js';
import { bind } from './parameters.js';
import { implied, type Token } from './syntax.js';

export interface Call extends Equivalent {
  /** Other ways to write it, which a rule may have used. */
  spellings: string[][];
}

const PATH_PARAMETERS = wordSet('Path Destination WorkingDirectory');
const PATH_SHAPE = /^[^\n'"|+^\\]*(?:\\[^\n'"|+^\\]+)+\\?$/;
/** Outside Windows these are the system's own programs, with flags of their own. */
const ALSO_PROGRAMS = wordSet('cat ls rm rmdir cp mv tee');
/** `cmd /c` is read as PowerShell, which has most of its commands as aliases. */
const CMD_COMMANDS = wordSet('del erase rd rmdir dir copy move cd chdir');
const CMD_SWITCH = /^\/[a-z]$/i;
const CMD_SWITCHES: Record<string, string> = { '/s': '-Recurse', '/q': '-Force', '/f': '-Force' };
const STATIC_CALL = /^\[(?:System\.)?([\w.]+)\]::(\w+)\(/i;

export function asPath(token: Token): Token {
  const value = token.value.replaceAll('\\', '/').replace(/^\$PWD\//i, './');
  return { ...token, value: /^(?:\$null|nul)$/i.test(value) ? '/dev/null' : value };
}

export function commandCall(name: Token, args: readonly Token[], isPipedFiles: boolean): Call {
  const cmdlet = cmdletNamed(name.value);
  const call = cmdlet && cmdletCall(cmdlet, name.value.toLowerCase(), args, isPipedFiles);
  return call ?? programCall(name, args);
}

function cmdletCall(
  cmdlet: Cmdlet,
  name: string,
  args: readonly Token[],
  isPipedFiles: boolean,
): Call | undefined {
  const { values, rest } = bind(CMD_COMMANDS.has(name) ? args.flatMap(fromCmd) : args, cmdlet);
  if (ALSO_PROGRAMS.has(name) && rest.some(({ value }) => value.startsWith('-'))) return undefined;
  const of = (parameter: string) => {
    const given = values.get(parameter) ?? [];
    return PATH_PARAMETERS.has(parameter) ? given.map(asPath) : given;
  };
  const paths = [...of('Path'), ...rest.filter(({ value }) => !value.startsWith('-')).map(asPath)];
  const has = (parameter: string) => values.has(parameter);
  const inFull = [...values.keys()].flatMap((each) => [`-${each}`, ...valuesOf(of(each))]);
  return {
    ...cmdlet.as({ of, has, paths, rest, isPipedFiles }),
    spellings: [[cmdlet.names.replace(/ .*/, ''), ...inFull, ...valuesOf(rest)]],
  };
}

function fromCmd(arg: Token): Token[] {
  if (!CMD_SWITCH.test(arg.value)) return [arg];
  const value = CMD_SWITCHES[arg.value.toLowerCase()];
  return value ? [{ ...arg, value }] : [];
}

/** Windows finds a program whatever its case, and with or without its ending. */
function programCall(name: Token, given: readonly Token[]): Call {
  const path = asPath(name);
  const args = withCommas(given).map((arg) => (PATH_SHAPE.test(arg.value) ? asPath(arg) : arg));
  const file = baseName(path.value);
  const keepsCase = /^[A-Z]\w+-\w+$|\.(?:ps1|sh)$/.test(file);
  const program = keepsCase ? file : file.toLowerCase().replace(/\.(?:exe|cmd|bat)$/, '');
  const spellings = [valuesOf([path, ...args])];
  if (program === 'findstr') return { words: findstr(args), spellings };
  const folder = path.value.slice(0, path.value.length - file.length);
  return { words: [{ ...path, value: folder + program }, ...args], spellings };
}

/** To a program, `a,b` is one argument and no list. */
function withCommas(args: readonly Token[]): Token[] {
  const joined: Token[] = [];
  for (const arg of args) {
    const begun = arg.continuesList && joined.at(-1)?.end === arg.pos - 1 && joined.pop();
    if (!begun) joined.push(arg);
    else {
      const literal = begun.literal && arg.literal;
      joined.push({ ...begun, value: `${begun.value},${arg.value}`, literal, end: arg.end });
    }
  }
  return joined;
}

function findstr(args: readonly Token[]): Equivalent['words'] {
  const words = args.flatMap((arg): Equivalent['words'] => {
    if (/^\/c:/i.test(arg.value)) return ['-e', { ...arg, value: arg.value.slice(3) }];
    if (/^\/s$/i.test(arg.value)) return ['-r'];
    return /^\/[a-z]{1,4}$/i.test(arg.value) ? [] : [arg];
  });
  return ['grep', ...words];
}

/** The methods of .NET with which scripts reach files and the environment. */
export function methodCall(token: Token, args: readonly Token[]): Equivalent | undefined {
  const [, type, name] = STATIC_CALL.exec(token.value) ?? [];
  const method = `${type}.${name}`.toLowerCase();
  const [file = implied(''), ...others] = args;
  const target = asPath(file);
  if (method.startsWith('environment.getenvironmentvariable')) return { words: ['env'] };
  if (/^io\.(?:file\.(?:read|open)|streamreader\.new)/.test(method)) {
    return { words: ['cat', target] };
  }
  if (/^io\.file\.(?:write|append)all/.test(method)) {
    const output = { target, appends: method.includes('append') };
    return { words: ['echo', ...others.slice(0, 1)], output };
  }
  if (/^io\.(?:file|directory)\.delete$/.test(method)) return { words: ['rm', target] };
  const program = /^io\.(?:file|directory)\.(move|copy)$/.exec(method)?.[1];
  const destination = others.slice(0, 1).map(asPath);
  return program
    ? { words: [program === 'move' ? 'mv' : 'cp', target, ...destination] }
    : undefined;
}

function valuesOf(tokens: readonly Token[]): string[] {
  return tokens.map(({ value }) => value);
}
