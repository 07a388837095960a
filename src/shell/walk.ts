import { parse } from 'unbash';
import type * as Bash from 'unbash';
import { wordSet } from '../base/text.js';
import { POWERSHELL, type Dialect } from './dialect.js';
import { inlineScript, type InlineScript } from './inline-scripts.js';
import { literalPath } from './paths.js';
import type { SpelledCommand, Spelling } from './powershell/nodes.js';
import { parsePowerShell } from './powershell/translate.js';
import { UNREAD, type Joiner, type Redirect, type Segment, type Word } from './segment.js';
import { applyToShell, newShell, type ShellState } from './shell-state.js';
import { heredocWord, innerSource, scriptsIn, toWord, WHOLE, type Source } from './words.js';
import { findActions, unwrap } from './wrappers.js';

const MAX_SEGMENTS = 2000;
const MAX_DEPTH = 40;
const MAX_REDIRECTS = 32;
/** What follows one of these and `&&` is taken to have run. */
const SURE = wordSet('cd pushd mkdir rm mv cp touch chmod cat echo printf sed tee export source');

/** What has been read so far. */
interface Reading {
  segments: Segment[];
  /** What leads to the next segment. */
  joiner: Joiner | undefined;
  incomplete: boolean;
}

/** What the enclosing syntax says about the commands inside it. */
interface Scope {
  reading: Reading;
  shell: ShellState;
  pipeStart: number | undefined;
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

/** Walks the syntax tree of `script`, which is the whole command unless `isCut`. */
export function readSegments(script: string, dialect: Dialect, isCut: boolean): Segment[] {
  const reading: Reading = {
    segments: [],
    joiner: undefined,
    incomplete: isCut,
  };
  const scope: Scope = {
    reading,
    shell: newShell('', []),
    pipeStart: undefined,
    source: WHOLE,
    depth: 0,
    conditional: false,
    decisive: true,
    captured: false,
    remote: false,
    wrappers: [],
    redirects: [],
    heredoc: undefined,
  };
  try {
    visitList(statementsOf(script, dialect), scope);
  } catch {
    // The parser recurses, so extreme nesting can exhaust the stack. What was read still holds.
    reading.incomplete = true;
  }
  if (reading.incomplete) {
    for (const segment of reading.segments) segment.decisive = false;
    addSegment([{ value: UNREAD, literal: false, start: 0, end: 0 }], scope);
  }
  const last = reading.segments.at(-1);
  if (last?.after === ';') last.after = undefined;
  return reading.segments;
}

function statementsOf(script: string, dialect: Dialect): readonly Bash.Statement[] {
  return dialect === POWERSHELL ? parsePowerShell(script) : parse(script).commands;
}

function join({ reading }: Scope, joiner: Joiner): void {
  const last = reading.segments.at(-1);
  if (last) last.after = joiner;
  reading.joiner = joiner;
}

function isWithinLimits({ depth, reading }: Scope): boolean {
  const within = depth <= MAX_DEPTH && reading.segments.length < MAX_SEGMENTS;
  reading.incomplete ||= !within;
  return within;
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
  const lastOr = operators.lastIndexOf('||');
  let afterDoubt = false;
  node.commands.forEach((command, index) => {
    const isFallback = node.operators[index - 1] === '||';
    const mayBeSkipped = isFallback || afterDoubt || (index > 0 && index <= lastOr);
    visit(command, {
      ...scope,
      conditional: scope.conditional || mayBeSkipped,
      decisive: scope.decisive && !isFallback && index > lastOr,
    });
    afterDoubt ||= !scope.decisive && !isSure(command);
    const operator = node.operators[index];
    if (operator) join(scope, operator);
  });
}

function isSure(node: Bash.PipelineNode): boolean {
  return node.type === 'Command' && SURE.has(node.name?.value ?? '');
}

function visitPipeline(node: Bash.Pipeline, scope: Scope): void {
  const pipeStart = scope.pipeStart ?? scope.reading.segments.length;
  const negated = node.prefixes.some((prefix) => prefix.type === 'Negation');
  node.commands.forEach((command, index) => {
    const isLast = index === node.commands.length - 1;
    const inner = node.commands.length > 1 ? subshell(scope) : { ...scope };
    inner.decisive &&= !negated && (isLast || scope.shell.pipefail);
    if (!isLast) inner.redirects = [];
    if (index > 0) {
      inner.heredoc = undefined;
      inner.pipeStart = pipeStart;
    }
    visit(command, inner);
    if (!isLast) join(scope, '|');
  });
}

function visit(node: Bash.Statement['command'], scope: Scope): void {
  if (!isWithinLimits(scope)) return;
  if (node.type === 'Command') visitCommand(node, scope);
  else if (node.type === 'AndOr') visitAndOr(node, scope);
  else if (node.type === 'Pipeline') visitPipeline(node, scope);
  else if (node.type === 'Redirected') visit(node.command, withRedirects(node.redirects, scope));
  else if (node.type === 'Function' || node.type === 'Coproc') {
    if (node.body.type !== 'CompoundList') visit(node.body, branch(subshell(scope)));
  } else visitCompound(node, scope);
}

function visitCompound(node: Bash.CompoundCommand, scope: Scope): void {
  if (node.type === 'Subshell') {
    visitList(node.body.commands, subshell(scope));
  } else if (node.type === 'BraceGroup') {
    visitList(node.body.commands, { ...scope, depth: scope.depth + 1 });
  } else if (node.type === 'TestCommand' || node.type === 'ArithmeticCommand') {
    const value = node.type === 'TestCommand' ? '[[' : '((';
    addSegment([{ value, literal: true, ...scope.source.place(node) }], scope);
  } else {
    if ('clause' in node) {
      visitList(node.clause.commands, { ...branch(scope), conditional: scope.conditional });
    }
    if ('wordlist' in node) for (const word of node.wordlist ?? []) visitSubstitutions(word, scope);
    for (const list of branchesOf(node)) if (list) visitList(list.commands, branch(scope));
  }
}

function branchesOf(
  node: Bash.If | Bash.Case | Bash.While | Bash.For | Bash.Select | Bash.ArithmeticFor,
): (Bash.CompoundList | undefined)[] {
  if (node.type === 'Case') return node.items.map((item) => item.body);
  if (node.type !== 'If') return [node.body];
  return [node.then, ...node.elif.flatMap((elif) => [elif.clause, elif.then]), node.else];
}

function visitSubstitutions(node: Bash.Word | Bash.HereDocBody, scope: Scope): void {
  const { joiner } = scope.reading;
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
  scope.reading.joiner = joiner;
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
  inner.redirects = inner.redirects.slice(-MAX_REDIRECTS);
  return inner;
}

function visitCommand(node: SpelledCommand, scope: Scope): void {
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
  if (words.length > 0 || inner !== scope) addSegment(words, inner, node.spelling);
}

function addSegment(all: readonly Word[], scope: Scope, spelling?: Spelling): void {
  const { program, path, words, wrappers, moves, remote } = unwrap(all);
  const { reading, shell } = scope;
  const segment: Segment = {
    program,
    path,
    args: words.map((word) => word.value),
    words,
    written: spelling?.written ?? all.map((word) => word.value),
    spellings: spelling?.spellings,
    wrappers: scope.wrappers.concat(wrappers),
    redirects: scope.redirects,
    heredoc: scope.heredoc,
    before: reading.joiner,
    after: ';',
    pipeStart: scope.pipeStart ?? reading.segments.length,
    directory: moves.reduce(literalPath, shell.directory),
    conditional: scope.conditional || shell.mayHaveExited,
    decisive: scope.decisive && !shell.mayHaveExited,
    captured: scope.captured,
    remote: scope.remote || remote,
  };
  const script = inlineScript(segment);
  if (script) {
    visitScript(script, segment, scope);
    return;
  }
  reading.segments.push(segment);
  reading.joiner = ';';
  applyToShell(segment, shell);
  for (const action of findActions(segment)) {
    const inner = { ...branch(subshell(scope)), wrappers: [...segment.wrappers, program] };
    if (isWithinLimits(inner)) addSegment(action, inner);
  }
}

function visitScript(inline: InlineScript, shellSegment: Segment, scope: Scope): void {
  const { word: script, dialect } = inline;
  const { args, words, directory, remote, wrappers, program, heredoc } = shellSegment;
  const isAsWritten = scope.source.exact && (script === heredoc || words.includes(script));
  visitList(statementsOf(script.value, dialect), {
    ...scope,
    shell: newShell(directory, dialect === POWERSHELL ? [] : args),
    source: innerSource(script, isAsWritten ? script.value : undefined),
    // Each level parses its text again, so fewer of them are allowed.
    depth: scope.depth + 8,
    remote,
    wrappers: [...wrappers, program],
    heredoc: script === heredoc ? undefined : heredoc,
  });
}
