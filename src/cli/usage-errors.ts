import { UsageError } from '../base/errors.js';
import { flagsOf, flagUsage, usageOf, wordsOf, type AnyCommand, type Flag } from './definition.js';
import { nearest } from './nearest.js';

/** Says why a command line was refused, from what the commands declare. */

/** What people who come from sheal type, and what it is called here. */
const FROM_SHEAL = new Map([
  ['ask-list', 'ask --list'],
  ['sessions import', 'import'],
  ['retro --checkpoint', 'retro <id>'],
]);

export function unknownCommand(args: readonly string[], commands: readonly AnyCommand[]) {
  const family = commands.filter((command) => wordsOf(command)[0] === args[0]);
  const foreign = [...FROM_SHEAL.keys()].find((name) =>
    `${args.join(' ')} `.startsWith(`${name} `),
  );
  const name = foreign ?? args.slice(0, wordsMeant(args, family)).join(' ');
  const documented = commands.filter(({ usage }) => usage).map((each) => wordsOf(each).join(' '));
  const meant = FROM_SHEAL.get(name) ?? nearest(name, documented);
  return new UsageError(
    `"${name}" is not a backstory command.${meant ? ` Did you mean "${meant}"?` : ''}`,
    `See them all: backstory help ${family.length > 0 ? (args[0] ?? '') : '--all'}`,
  );
}

export function misuseOf(command: AnyCommand, args: readonly string[]): UsageError {
  const name = wordsOf(command).join(' ');
  const problem = problemWith(command, args.slice(wordsOf(command).length));
  return new UsageError(`${name} ${problem}`, `See how to use it: backstory help ${name}`);
}

/** The words that start a command's name, and the first that does not. */
function wordsMeant(args: readonly string[], family: readonly AnyCommand[]): number {
  const shared = family.map((each) => wordsOf(each).findIndex((word, at) => args[at] !== word));
  return Math.max(0, ...shared) + 1;
}

function problemWith(command: AnyCommand, args: readonly string[]): string {
  const flags = flagsOf(command);
  const missing = new Set(flags.filter(({ required }) => required));
  const operands: string[] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === '--') operands.push(...rest.splice(0));
    else if (!isFlag(arg)) operands.push(arg);
    else {
      const [typed = '', value] = arg.split('=');
      const flag = flagNamed(typed, flags);
      if (!flag) return `has no option ${typed}.${flagHint(command, typed, flags)}`;
      missing.delete(flag);
      if (!flag.takesValue && value !== undefined) return `takes no value after ${typed}.`;
      if (flag.takesValue && value === undefined && isFlag(rest.shift() ?? '--'))
        return `needs a value after ${typed}.`;
    }
  }
  const [lacking] = missing;
  return lacking ? `needs ${flagUsage(lacking)}.` : problemWithOperands(command, operands);
}

function problemWithOperands(command: AnyCommand, given: readonly string[]): string {
  const declared: string[] = usageOf(command).match(/[<[][^-][^>\]]*[>\]]/g) ?? [];
  const required = declared.filter((operand) => operand.startsWith('<'));
  if (given.length < required.length) return `needs ${required.join(' and ')}.`;
  const extra = given[declared.length];
  return extra === undefined
    ? 'cannot read these arguments.'
    : `has no use for the argument "${extra}".`;
}

function isFlag(arg: string): boolean {
  return arg.startsWith('-') && arg !== '-';
}

function flagNamed(typed: string, flags: readonly Flag[]): Flag | undefined {
  const positive = typed.replace(/^--no-/, '--');
  return flags.find(
    ({ names, takesValue }) => names.includes(typed) || (!takesValue && names.includes(positive)),
  );
}

function flagHint(command: AnyCommand, typed: string, flags: readonly Flag[]): string {
  const ours = FROM_SHEAL.get([...wordsOf(command), typed].join(' '));
  if (ours) return ` Did you mean "${ours}"?`;
  const bare = (flag: string) => flag.replace(/^-+/, '');
  const long = flags.flatMap(({ names }) => names).filter((name) => name.startsWith('--'));
  const meant = nearest(bare(typed), long.map(bare));
  return meant ? ` Did you mean --${meant}?` : '';
}
