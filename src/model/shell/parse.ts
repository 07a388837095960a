import { parse } from 'unbash';
import type * as Bash from 'unbash';
import { hasShortOption, operands, wordSet } from './arguments.js';
import { literalPath } from './paths.js';
import type { Joiner, Redirect, Segment, Word } from './segment.js';
import { heredocWord, innerSource, scriptsIn, toWord, WHOLE, type Source } from './words.js';
import { unwrap } from './wrappers.js';

export type { Joiner, Redirect, Segment, Word } from './segment.js';

const MAX_LENGTH = 1_000_000;
const MAX_SEGMENTS = 2000;
const MAX_DEPTH = 40;
const SHELLS = wordSet('sh bash zsh dash ksh');
const SHELL_VALUED = wordSet('-o -O -eo -euo -euxo');
const FIND_ACTIONS = wordSet('-exec -execdir');

/** What a subshell inherits and cannot hand back. */
interface Shell {
  directory: string | undefined;
  previous: (string | undefined)[];
  errexit: boolean;
  pipefail: boolean;
}

/** What the enclosing syntax says about the commands inside it. */
interface Scope {
  segments: Segment[];
  shell: Shell;
  source: Source;
  depth: number;
  conditional: boolean;
  decisive: boolean;
  captured: boolean;
  remote: boolean;
  wrappers: string[];
  redirects: Redirect[];
  heredoc: Word | undefined;
}

/** The simple commands in a shell command. What cannot be parsed is left out. */
export function parseCommand(command: string): Segment[] {
  const segments: Segment[] = [];
  try {
    visitList(parse(command.slice(0, MAX_LENGTH)).commands, {
      segments,
      shell: { directory: '', previous: [], errexit: false, pipefail: false },
      source: WHOLE,
      depth: 0,
      conditional: false,
      decisive: true,
      captured: false,
      remote: false,
      wrappers: [],
      redirects: [],
      heredoc: undefined,
    });
  } catch {
    // The parser recurses, so extreme nesting can exhaust the stack. What was read still holds.
  }
  for (let index = 1; index < segments.length; index++) {
    const segment = segments[index];
    if (segment) segment.before = segments[index - 1]?.after;
  }
  const last = segments.at(-1);
  if (last?.after === ';') last.after = undefined;
  return segments;
}

function join(scope: Scope, joiner: Joiner): void {
  const last = scope.segments.at(-1);
  if (last) last.after = joiner;
}

function subshell(scope: Scope): Scope {
  return { ...scope, shell: { ...scope.shell }, depth: scope.depth + 1 };
}

function branch(scope: Scope): Scope {
  return { ...scope, conditional: true, decisive: false, depth: scope.depth + 1 };
}

function visitList(statements: readonly Bash.Statement[], scope: Scope): void {
  statements.forEach(({ command, background }, index) => {
    // `set -e` ignores a failure on the left of `&&`.
    const stopsOnFailure = scope.shell.errexit && command.type !== 'AndOr';
    const counts = index === statements.length - 1 || stopsOnFailure || exitsOnFailure(command);
    if (background) {
      visit(command, { ...subshell(scope), decisive: false });
      join(scope, '&');
    } else {
      visit(command, counts ? scope : { ...scope, decisive: false });
    }
  });
}

/** `… || exit 1` */
function exitsOnFailure(node: Bash.Statement['command']): boolean {
  if (node.type !== 'AndOr' || node.operators.at(-1) !== '||') return false;
  const last = node.commands.at(-1);
  return last?.type === 'Command' && last.name?.value === 'exit' && last.args[0]?.text !== '0';
}

function visitAndOr(node: Bash.AndOr, scope: Scope): void {
  const operators = exitsOnFailure(node) ? node.operators.slice(0, -1) : node.operators;
  const firstOr = node.operators.indexOf('||');
  const lastOr = operators.lastIndexOf('||');
  let afterCondition = false;
  node.commands.forEach((command, index) => {
    const isFallback = node.operators[index - 1] === '||';
    const mayBeSkipped = isFallback || afterCondition || (index > 0 && index <= lastOr);
    visit(command, {
      ...scope,
      conditional: scope.conditional || mayBeSkipped,
      decisive: scope.decisive && !isFallback && (firstOr < 0 || index > lastOr),
    });
    afterCondition ||= !scope.decisive && isCondition(command);
    const operator = node.operators[index];
    if (operator) join(scope, operator);
  });
}

const CONDITIONS = wordSet('[ test grep which command false');

function isCondition(node: Bash.PipelineNode): boolean {
  if (node.type === 'Command') return CONDITIONS.has(node.name?.value ?? '');
  return node.type === 'TestCommand' || node.type === 'ArithmeticCommand';
}

function visitPipeline(node: Bash.Pipeline, scope: Scope): void {
  const negated = node.prefixes.some((prefix) => prefix.type === 'Negation');
  node.commands.forEach((command, index) => {
    const isLast = index === node.commands.length - 1;
    const inner = node.commands.length > 1 ? subshell(scope) : { ...scope };
    inner.decisive &&= !negated && (isLast || scope.shell.pipefail);
    if (!isLast) inner.redirects = [];
    if (index > 0) inner.heredoc = undefined;
    visit(command, inner);
    if (!isLast) join(scope, '|');
  });
}

function visit(node: Bash.Statement['command'], scope: Scope): void {
  if (scope.depth > MAX_DEPTH || scope.segments.length >= MAX_SEGMENTS) return;
  switch (node.type) {
    case 'Command':
      return visitCommand(node, scope);
    case 'AndOr':
      return visitAndOr(node, scope);
    case 'Pipeline':
      return visitPipeline(node, scope);
    case 'Subshell':
      return visitList(node.body.commands, subshell(scope));
    case 'BraceGroup':
      return visitList(node.body.commands, { ...scope, depth: scope.depth + 1 });
    case 'Redirected':
      return visit(node.command, withRedirects(node.redirects, scope));
    case 'If':
      visitList(node.clause.commands, { ...branch(scope), conditional: scope.conditional });
      for (const list of [
        node.then,
        ...node.elif.flatMap((it) => [it.clause, it.then]),
        node.else,
      ]) {
        if (list) visitList(list.commands, branch(scope));
      }
      return;
    case 'While':
      visitList(node.clause.commands, { ...branch(scope), conditional: scope.conditional });
      return visitList(node.body.commands, branch(scope));
    case 'For':
    case 'Select':
      for (const word of node.wordlist ?? []) visitSubstitutions(word, scope);
      return visitList(node.body.commands, branch(scope));
    case 'ArithmeticFor':
      return visitList(node.body.commands, branch(scope));
    case 'Case':
      for (const item of node.items) visitList(item.body.commands, branch(scope));
      return;
    case 'Function':
    case 'Coproc':
      if (node.body.type !== 'CompoundList') visit(node.body, branch(subshell(scope)));
      return;
    case 'TestCommand':
    case 'ArithmeticCommand': {
      const value = node.type === 'TestCommand' ? '[[' : '((';
      return addSegment([{ value, literal: true, ...scope.source.place(node) }], scope);
    }
  }
}

function visitSubstitutions(node: Bash.Word | Bash.HereDocBody, scope: Scope): void {
  for (const script of scriptsIn(node)) {
    visitList(script.commands, {
      ...subshell(scope),
      source: script.source === undefined ? scope.source : innerSource(scope.source.place(node)),
      decisive: false,
      captured: true,
      redirects: [],
      heredoc: undefined,
    });
  }
}

function withRedirects(nodes: readonly Bash.Redirection[], scope: Scope): Scope {
  if (nodes.length === 0) return scope;
  const inner = { ...scope, redirects: [...scope.redirects] };
  for (const node of nodes) {
    if (node.type === 'HereDoc') {
      inner.heredoc = heredocWord(node, scope.source);
      if (!inner.heredoc.literal) visitSubstitutions(node.body, scope);
    } else if (node.target) {
      visitSubstitutions(node.target, scope);
      const target = toWord(node.target, scope.source);
      if (node.type === 'HereString') {
        inner.heredoc = { ...target, value: `${target.value}\n` };
      } else {
        const descriptor = node.descriptor?.type === 'FileDescriptor' ? node.descriptor : undefined;
        inner.redirects.push({ operator: node.operator, descriptor: descriptor?.value, target });
      }
    }
  }
  return inner;
}

function visitCommand(node: Bash.Command, scope: Scope): void {
  const words: Word[] = [];
  for (const part of node.prefix) {
    if (part.type === 'Assignment' && part.value.type === 'Word') {
      visitSubstitutions(part.value, scope);
    }
  }
  for (const part of node.name ? [node.name, ...node.suffix] : []) {
    if (part.type === 'Word') {
      const word = toWord(part, scope.source);
      if (!word.literal) visitSubstitutions(part, scope);
      words.push(word);
    } else if (part.type === 'Assignment') {
      if (part.value.type === 'Word') visitSubstitutions(part.value, scope);
      words.push({ value: part.text, literal: false, ...scope.source.place(part) });
    }
  }
  const inner = withRedirects(node.redirects, scope);
  if (words.length > 0 || inner !== scope) addSegment(words, inner);
}

function addSegment(all: readonly Word[], scope: Scope): void {
  const { program, path, words, wrappers, moves, remote } = unwrap(all);
  const segment: Segment = {
    program,
    path,
    args: words.map((word) => word.value),
    words,
    written: all.map((word) => word.value),
    wrappers: scope.wrappers.concat(wrappers),
    redirects: scope.redirects,
    heredoc: scope.heredoc,
    before: undefined,
    after: ';',
    directory: moves.reduce(literalPath, scope.shell.directory),
    conditional: scope.conditional,
    decisive: scope.decisive,
    captured: scope.captured,
    remote: scope.remote || remote,
  };
  const script = inlineScript(segment);
  if (script) return visitScript(script, segment, scope);
  scope.segments.push(segment);
  applyToShell(segment, scope.shell);
  if (program === 'find' && scope.depth < MAX_DEPTH) addFindAction(segment, scope);
}

/** The script of `bash -c '…'`, `bash <<EOF` or `eval '…'`. */
function inlineScript({ program, args, words, heredoc }: Segment): Word | undefined {
  if (program === 'eval') return words.length === 1 && words[0]?.literal ? words[0] : undefined;
  if (!SHELLS.has(program)) return undefined;
  const [first] = operands(words, SHELL_VALUED);
  if (!first) return heredoc;
  return hasShortOption(args.slice(0, words.indexOf(first)), 'c') ? first : undefined;
}

function visitScript(script: Word, shellSegment: Segment, scope: Scope): void {
  const { args, directory, remote, wrappers, program, heredoc } = shellSegment;
  visitList(parse(script.value).commands, {
    ...scope,
    shell: {
      directory,
      previous: [],
      errexit: hasShortOption(args, 'e'),
      pipefail: args.includes('pipefail'),
    },
    source: innerSource(script, scope.source.exact ? script.value : undefined),
    // Each level parses its text again, so fewer of them are allowed.
    depth: scope.depth + 8,
    remote,
    wrappers: [...wrappers, program],
    heredoc: script === heredoc ? undefined : heredoc,
  });
}

function addFindAction(find: Segment, scope: Scope): void {
  const start = find.args.findIndex((arg) => FIND_ACTIONS.has(arg)) + 1;
  if (start === 0) return;
  const rest = find.words.slice(start);
  const end = rest.findIndex(({ value }) => value === ';' || value === '+');
  const words = rest
    .slice(0, end < 0 ? undefined : end)
    .map((word) => (word.value.includes('{}') ? { ...word, literal: false } : word));
  addSegment(words, { ...branch(subshell(scope)), wrappers: [...find.wrappers, 'find'] });
}

function applyToShell({ program, args, words, conditional }: Segment, shell: Shell): void {
  if (program === 'set') {
    if (hasShortOption(args, 'e')) shell.errexit = true;
    if (args.includes('+e')) shell.errexit = false;
    if (args.includes('pipefail')) shell.pipefail = !args.includes('+o');
  } else if (program === 'popd' || (program === 'cd' && args[0] === '-')) {
    shell.directory = shell.previous.at(-1);
    shell.previous = shell.previous.slice(0, -1);
  } else if (program === 'cd' || program === 'pushd') {
    const [target] = operands(words);
    const directory = target ? literalPath(shell.directory, target) : '~';
    shell.previous = [...shell.previous.slice(-8), shell.directory];
    shell.directory = conditional ? undefined : directory;
  }
}
