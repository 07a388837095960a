/** Reads PowerShell into the tree that Bash is read into, so that one walk serves both. */
import type * as Bash from 'unbash';
import { wordSet } from '../../base/text.js';
import { asPath, commandCall, methodCall, type Call } from './calls.js';
import * as nodes from './nodes.js';
import { readStatements } from './read.js';
import {
  implied,
  type Chain,
  type Control,
  type Group,
  type Stage,
  type Statement,
  type Token,
} from './syntax.js';
import { Variables } from './variables.js';

const ALWAYS_RUN = wordSet('try finally do begin process end');
/** What comes down a pipe that starts with one of these may be files. */
const LISTS_FILES = /^(?:Get-ChildItem|gci|ls|dir|Get-Item|gi)$|^[$@(]/i;
const FILTER = /^(?:Where-Object|where|\?|Sort-Object|sort)$/i;

export function parsePowerShell(script: string): Bash.Statement[] {
  return new Translator(script).list(readStatements(script), true);
}

/** Throughout, `prints` says that a bare value goes to the output, and not into an expression. */
class Translator {
  private readonly variables = new Variables();

  constructor(private readonly script: string) {}

  list(statements: readonly Statement[], prints: boolean): Bash.Statement[] {
    return statements.map((statement) => {
      if (statement.type === 'chain') return this.chain(statement, prints);
      if (statement.type === 'control') return nodes.statement(this.control(statement, prints));
      const captured = this.list([statement.value], false);
      this.variables.assign(statement, this.script);
      return nodes.statement(nodes.command([], captured));
    });
  }

  private control({ keyword, groups }: Control, prints: boolean): Bash.CommandNode {
    const conditions = groups.filter(({ isBlock }) => !isBlock);
    const clause = conditions.flatMap(({ statements }) => this.list(statements, false));
    const body = this.list(groups.find(({ isBlock }) => isBlock)?.statements ?? [], prints);
    return ALWAYS_RUN.has(keyword) ? nodes.group(body) : nodes.branch(clause, body);
  }

  private chain({ pipelines, operators, background }: Chain, prints: boolean): Bash.Statement {
    const commands = pipelines.map((stages) => this.pipeline(stages, prints));
    return nodes.statement(nodes.andOr(commands, operators), background);
  }

  private pipeline(stages: readonly Stage[], prints: boolean): Bash.PipelineNode {
    const [first, second, ...others] = stages;
    const [start, ...more] = first?.tokens.map((token) => this.variables.resolve(token)) ?? [];
    const isPipedFiles = LISTS_FILES.test(start?.value ?? '');
    const isText = first?.isExpression && start?.quoted && more.length + start.groups.length === 0;
    // A string that is piped to a program is what a heredoc is in Bash.
    if (isText && second && !second.isExpression) {
      const rest = others.map((stage) => this.stage(stage, true));
      return nodes.pipeline([this.stage(second, true, { text: start }), ...rest]);
    }
    return nodes.pipeline(
      stages.map((stage, index) =>
        this.stage(stage, prints || stages.length > 1, { isPipedFiles: index > 0 && isPipedFiles }),
      ),
    );
  }

  private stage(
    stage: Stage,
    prints: boolean,
    { text, isPipedFiles = false }: { text?: Token; isPipedFiles?: boolean } = {},
  ): Bash.CommandNode {
    const redirects: Bash.Redirection[] = stage.redirections.map((each) =>
      nodes.redirect({ ...each, target: asPath(this.variables.resolve(each.target)) }),
    );
    if (text) redirects.push(nodes.input(text));
    const whole = soleGroup(stage);
    if (whole) return nodes.group(this.list(whole.statements, prints), redirects);

    const written = stage.tokens.map(({ value }) => value);
    const captured = stage.tokens
      .flatMap(({ groups }) => groups)
      .flatMap((group) => this.inArgument(group, !FILTER.test(written[0] ?? '')));
    const call = this.callOf(stage, prints || redirects.length > 0, isPipedFiles);
    if (call.output) {
      const { target, appends } = call.output;
      redirects.push(nodes.redirect({ stream: '', operator: appends ? '>>' : '>', target }));
    }
    const words = call.words.map((word) => (typeof word === 'string' ? implied(word) : word));
    const command: nodes.SpelledCommand = {
      ...nodes.command(words, captured, redirects),
      spelling: stage.isExpression ? undefined : { written, spellings: call.spellings },
    };
    return call.isApart ? nodes.branch([nodes.statement(command)], []) : command;
  }

  private inArgument({ isBlock, statements }: Group, blockPrints: boolean): Bash.Statement[] {
    const list = this.list(statements, isBlock && blockPrints);
    return isBlock ? [nodes.statement(nodes.branch([], list))] : list;
  }

  private callOf({ isExpression, tokens }: Stage, prints: boolean, isPipedFiles: boolean): Call {
    const resolved = tokens.map((token) => this.variables.resolve(token));
    const [name, ...args] = resolved;
    if (name && !isExpression) return commandCall(name, args, isPipedFiles);
    const method = tokens
      .map((token) => methodCall(token, this.argumentsOf(token)))
      .find((each) => each !== undefined);
    const value = { words: prints && name ? ['echo', ...resolved] : [] };
    return { ...(method ?? value), spellings: [] };
  }

  /** Those of a method. One that is an expression of several tokens is taken as a whole. */
  private argumentsOf({ groups: [group] }: Token): Token[] {
    const [list] = group?.statements ?? [];
    const args: Token[] = [];
    for (const token of (list?.type === 'chain' && list.pipelines[0]?.[0]?.tokens) || []) {
      const begun = token.continuesList ? undefined : args.pop();
      const value = `${begun?.value ?? ''} ${token.value}`;
      if (!begun) args.push(this.variables.resolve(token));
      else args.push({ ...begun, value, literal: false, end: token.end });
    }
    return args;
  }
}

/** `( … )` or `& { … }`, with nothing beside it. */
function soleGroup({ isExpression, tokens }: Stage): Group | undefined {
  const [token] = tokens;
  const [group] = token?.groups ?? [];
  if (!token || tokens.length > 1 || group?.pos !== token.pos || group.end !== token.end) {
    return undefined;
  }
  const isList = isExpression && /^@?\(|^\$\(/.test(token.value);
  return isList || group.isBlock ? group : undefined;
}
