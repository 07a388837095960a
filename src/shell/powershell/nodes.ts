/** Makes nodes of the syntax tree that `walk.ts` reads. Only words have a place. */
import type * as Bash from 'unbash';
import type { Redirection, Token } from './syntax.js';

/** How PowerShell spelled a command that the tree holds in POSIX words. */
export interface Spelling {
  written: string[];
  spellings: string[][];
}

export type SpelledCommand = Bash.Command & { spelling?: Spelling };

const NOWHERE = { pos: 0, end: 0 };

export function word({ value, literal, pos, end }: Token): Bash.Word {
  const parts: Bash.WordPart[] = [{ type: 'SimpleExpansion', text: value, pos, end }];
  return { type: 'Word', text: literal ? '' : '$', value, pos, end, parts: literal ? [] : parts };
}

export function redirect({ stream, operator, target }: Redirection): Bash.Redirect {
  const isAll = stream === '*' && operator !== '>&';
  const value = stream === '*' ? 2 : Number(stream);
  return {
    ...NOWHERE,
    type: 'Redirect',
    operator: isAll ? `&${operator}` : operator,
    descriptor: isAll || stream === '' ? undefined : { ...NOWHERE, type: 'FileDescriptor', value },
    target: word(target),
  };
}

export function input(text: Token): Bash.HereString {
  const target = word(text);
  return { ...NOWHERE, type: 'HereString', operator: '<<<', descriptor: undefined, target };
}

/** `captured` run first, and their output goes to the command. Without words, only they run. */
export function command(
  tokens: readonly Token[],
  captured: Bash.Statement[],
  redirects: Bash.Redirection[] = [],
): Bash.Command {
  const [name, ...args] = tokens.map(word);
  const script: Bash.Script = {
    ...NOWHERE,
    type: 'Script',
    shebang: undefined,
    commands: captured,
  };
  const parts: Bash.WordPart[] = [{ ...NOWHERE, type: 'CommandExpansion', text: '', script }];
  const assignment: Bash.Assignment = {
    ...NOWHERE,
    type: 'Assignment',
    text: '',
    name: '',
    value: { ...NOWHERE, type: 'Word', text: '', value: '', parts },
    append: undefined,
    index: undefined,
  };
  return { ...NOWHERE, type: 'Command', name, prefix: [assignment], suffix: args, args, redirects };
}

export function statement(command: Bash.Statement['command'], background = false): Bash.Statement {
  return { ...NOWHERE, type: 'Statement', command, background };
}

export function pipeline(commands: Bash.CommandNode[]): Bash.PipelineNode {
  const [only] = commands;
  if (only && commands.length === 1) return only;
  return { ...NOWHERE, type: 'Pipeline', prefixes: [], commands, operators: [] };
}

export function andOr(commands: Bash.PipelineNode[], operators: Bash.LogicalOperator[]) {
  const [only] = commands;
  if (only && commands.length === 1) return only;
  return { ...NOWHERE, type: 'AndOr', commands, operators } satisfies Bash.AndOr;
}

export function group(body: Bash.Statement[], redirects: Bash.Redirection[] = []): Bash.Redirected {
  const command: Bash.BraceGroup = { ...NOWHERE, type: 'BraceGroup', body: list(body) };
  return { ...NOWHERE, type: 'Redirected', command, redirects };
}

/** The `clause` runs but does not decide the status, and the `body` may not run. */
export function branch(clause: Bash.Statement[], body: Bash.Statement[]): Bash.If {
  const lists = { clause: list(clause), then: list(body) };
  return { ...NOWHERE, type: 'If', ...lists, elif: [], else: undefined };
}

function list(commands: Bash.Statement[]): Bash.CompoundList {
  return { ...NOWHERE, type: 'CompoundList', commands };
}
