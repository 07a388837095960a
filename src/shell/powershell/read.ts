import {
  implied,
  type Assignment,
  type Chain,
  type Control,
  type Group,
  type Redirection,
  type Stage,
  type Statement,
  type Token,
} from './syntax.js';

const SPACE = /(?:[^\S\n]|`\r?\n|<#[^]*?(?:#>|$)|#.*)+/y;
const KEYWORD =
  /(?:if|elseif|else|foreach|for|while|until|do|switch|default|try|catch|finally|trap|function|filter|param|begin|process|end)(?=[\s({])/iy;
const RETURN = /return(?![^\s;}])/iy;
const ASSIGNMENT =
  /(?:\[[\w.[\]]{1,80}\] ?)?\$(?:\{([^}\n]{1,200})\}|([\w:]{1,200}))((?:\.\w{1,80}|\[[^\]\n]{1,200}\]){0,9})[ \t]*(?:([-+*/%]|\?\?)?=|\bin\s)/iy;
const KEY = /(?:[\w.-]{1,200}|'[^'\n]{0,200}'|"[^"\n]{0,200}")[ \t]*=/y;
const EXPRESSION_START = /[$'"‘“@([{!,+-]|\d[\d.]*(?![\w-])/y;
const CALL_OPERATOR = /&(?!&)|\.(?=[\s{])/y;
const REDIRECTION = /([1-6*]?)(>&|>>|>)/y;
const CHAIN_OPERATOR = /&&|\|\|/y;
/** PowerShell 7 lets a pipe begin the next line. */
const PIPE = /(?:\n\s{0,200})?\|(?!\|)/y;
const STAGE_END = /[\n;|&)}]|$/y;
const TOKEN_END = /[\s;|&,)}>]|`\r?\n|$/y;
const GROUP_START = /[$@]?\(|@?\{/y;
const VARIABLE = /\$(?:\{[^}\n]{1,200}\}|(?:\w{1,20}:(?=\w))?\w+|[?$^])/y;
const HERE_STRING = /@(['"])[ \t]*\r?\n/y;
/** PowerShell takes typographic quotes for plain ones. */
const QUOTES = ["'‘’", '"“”'];
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const MAX_DEPTH = 40;

/** Faulty syntax is read as far as it goes. Throws on nesting that no command has. */
export function readStatements(script: string): Statement[] {
  return new Reader(script).statements();
}

function inBashSpelling(text: string): string {
  return text.replace(/(?<=\$\{?)env:/gi, '').replace(/\$LASTEXITCODE\b/gi, '$?');
}

class Reader {
  private at = 0;
  private depth = 0;

  constructor(private readonly text: string) {}

  /** Up to the bracket that closes the group, if it is in one. */
  statements(isTable = false): Statement[] {
    const found: Statement[] = [];
    while (this.at < this.text.length) {
      this.skipLines();
      if (this.sees(this.depth > 0 ? /[)}]|$/y : /$/y)) break;
      if (this.take(/[;)}]/y)) continue;
      const start = this.at;
      found.push(isTable && this.take(KEY) ? this.assignment(undefined, false) : this.statement());
      if (this.at === start) this.at++;
    }
    return found;
  }

  private statement(): Statement {
    if (this.take(RETURN)) this.take(SPACE);
    const keyword = this.take(KEYWORD)?.[0];
    if (keyword) return this.control(keyword.toLowerCase());
    const target = this.take(ASSIGNMENT);
    if (!target) return this.chain();
    const [, braced, name = braced, member, operator] = target;
    return this.assignment(member ? undefined : name?.toLowerCase(), operator !== undefined);
  }

  private assignment(variable: string | undefined, appends: boolean): Assignment {
    this.skipLines();
    const pos = this.at;
    const value = this.deeper(() => this.statement());
    return { type: 'assignment', variable, appends, value, place: { pos, end: this.at } };
  }

  private control(keyword: string): Control {
    const groups: Group[] = [];
    while (!groups.at(-1)?.isBlock) {
      const afterLast = this.at;
      this.skipLines();
      const isOnSameLine = !this.text.slice(afterLast, this.at).includes('\n');
      if (this.sees(groups.length === 0 ? /[({]/y : /\{/y)) groups.push(this.group());
      else if (!isOnSameLine || groups.length > 0 || !this.take(/[^\s;(){}]+/y)) break;
    }
    return { type: 'control', keyword, groups };
  }

  private chain(): Chain {
    const pipelines = [this.pipeline()];
    const operators: Chain['operators'] = [];
    for (let found; (found = this.take(CHAIN_OPERATOR));) {
      operators.push(found[0] === '&&' ? '&&' : '||');
      this.skipLines();
      pipelines.push(this.pipeline());
    }
    return { type: 'chain', pipelines, operators, background: this.take(/&/y) !== undefined };
  }

  private pipeline(): Stage[] {
    const stages = [this.stage()];
    while (this.take(PIPE)) {
      this.skipLines();
      stages.push(this.stage());
    }
    return stages;
  }

  private stage(): Stage {
    const isExpression = !this.take(CALL_OPERATOR) && this.sees(EXPRESSION_START);
    const stage: Stage = { isExpression, tokens: [], redirections: [] };
    let continuesList = false;
    for (this.take(SPACE); !this.sees(STAGE_END); this.take(SPACE)) {
      const redirection = this.redirection();
      if (redirection) stage.redirections.push(redirection);
      else if (this.take(/,/y)) {
        continuesList = true;
        this.skipLines();
      } else {
        const token = this.token();
        if (token.value !== '--%') stage.tokens.push({ ...token, continuesList });
        continuesList = false;
        if (isExpression && !token.quoted && token.value === '+') this.skipLines();
      }
    }
    return stage;
  }

  private redirection(): Redirection | undefined {
    const [, stream = '', operator] = this.take(REDIRECTION) ?? [];
    if (operator !== '>' && operator !== '>>' && operator !== '>&') return undefined;
    this.take(SPACE);
    return { stream, operator, target: this.token() };
  }

  private token(): Token {
    const token: Token = { ...implied(''), pos: this.at };
    token.quoted = this.sees(HERE_STRING) || this.quotesHere() !== undefined;
    while (!this.sees(TOKEN_END)) {
      const quotes = this.quotesHere();
      if (quotes) this.quotedText(token, quotes);
      else if (this.sees(HERE_STRING)) this.hereString(token);
      else if (this.sees(GROUP_START)) this.addGroup(token);
      else {
        token.literal &&= !this.sees(/[*?]/y);
        this.addExpandable(token);
      }
    }
    token.end = this.at;
    return token;
  }

  private quotesHere(): string | undefined {
    const character = this.text[this.at];
    return QUOTES.find((quotes) => character !== undefined && quotes.includes(character));
  }

  private quotedText(token: Token, quotes: string): void {
    this.at++;
    while (this.at < this.text.length) {
      if (this.quotesHere() === quotes) {
        this.at++;
        // A doubled quote stands for one.
        if (this.quotesHere() !== quotes) return;
        token.value += this.text.charAt(this.at++);
      } else if (quotes.startsWith('"')) this.addExpandable(token);
      else token.value += this.text.charAt(this.at++);
    }
  }

  private hereString(token: Token): void {
    const quote = this.take(HERE_STRING)?.[1] ?? '';
    const closing = this.text.indexOf(`\n${quote}@`, this.at - 1);
    const end = closing < 0 ? this.text.length : closing;
    while (this.at < end) {
      if (quote === '"') this.addExpandable(token);
      else token.value += this.text.charAt(this.at++);
    }
    token.value = token.value.replace(/\r$/, '');
    this.at = Math.min(this.text.length, Math.max(this.at, end + 3));
  }

  /** One character, escape, variable or subexpression. */
  private addExpandable(token: Token): void {
    const character = this.text.charAt(this.at);
    if (character === '$' && this.text[this.at + 1] === '(') {
      this.addGroup(token);
      return;
    }
    const variable = character === '$' && this.take(VARIABLE)?.[0];
    if (variable) {
      token.value += inBashSpelling(variable);
      token.literal = false;
    } else if (character === '`') {
      const escaped = this.text.charAt(this.at + 1);
      token.value += ESCAPES[escaped] ?? escaped;
      this.at += 1 + escaped.length;
    } else token.value += this.text.charAt(this.at++);
  }

  private addGroup(token: Token): void {
    const group = this.group();
    token.groups.push(group);
    token.value += inBashSpelling(this.text.slice(group.pos, group.end));
    token.literal = false;
  }

  private group(): Group {
    const pos = this.at;
    const opening = this.take(GROUP_START)?.[0];
    const statements = this.deeper(() => this.statements(opening === '@{'));
    this.take(/[)}]/y);
    return { isBlock: opening === '{', statements, pos, end: this.at };
  }

  private deeper<Result>(read: () => Result): Result {
    if (++this.depth > MAX_DEPTH) throw new RangeError('The script is nested too deeply.');
    const result = read();
    this.depth--;
    return result;
  }

  private skipLines(): void {
    while (this.take(SPACE) ?? this.take(/\n/y));
  }

  private sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text) ?? undefined;
    if (match) this.at = pattern.lastIndex;
    return match;
  }
}
