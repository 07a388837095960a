/** Scripts often put a path or a file's text in a variable first, so what they assign is followed. */
import type { Assignment, Group, Statement, Token } from './syntax.js';

const WHOLE_VARIABLE = /^\$\{?(\w+)\}?$/;
const LEADING_VARIABLE = /^\$(\w+)(?=[\\/])/;
const MAX_JOINED = 4096;

export class Variables {
  private readonly known = new Map<string, Token>();

  assign({ variable, appends, value, place }: Assignment, script: string): void {
    if (variable === undefined || variable.includes(':')) return;
    const earlier = appends ? this.known.get(variable) : undefined;
    const plain = appends ? undefined : this.plainValue(value);
    // It keeps its place in the command, which is where its text must be withheld.
    this.known.set(
      variable,
      plain ?? {
        value: environmentIn(script.slice(place.pos, place.end)) ?? `$${variable}`,
        literal: false,
        quoted: false,
        continuesList: false,
        groups: [],
        pos: earlier?.pos ?? place.pos,
        end: place.end,
      },
    );
  }

  /** What the token stands for, as far as the command itself has said. */
  resolve(token: Token): Token {
    if (token.literal) return token;
    const { continuesList, groups } = token;
    const whole = this.known.get(WHOLE_VARIABLE.exec(token.value)?.[1]?.toLowerCase() ?? '');
    if (whole) return { ...whole, continuesList, groups };
    const [leading = '', name = ''] = LEADING_VARIABLE.exec(token.value) ?? [];
    const folder = this.known.get(name.toLowerCase());
    if (folder) return { ...token, ...joined(folder, token.value.slice(leading.length)) };
    const [group] = groups;
    const isOnlyGroup = group?.pos === token.pos && group.end === token.end;
    const inner = isOnlyGroup ? this.valueOfGroup(group) : undefined;
    return inner ? { ...inner, continuesList, groups } : this.withMentions(token);
  }

  /** `$text.Trim()` and `"KEY=$key"` hold what their variables hold, and reach back to its place. */
  private withMentions(token: Token): Token {
    const names = token.value.slice(0, MAX_JOINED).matchAll(/\$\{?(\w+)/g);
    const held = [...names].flatMap(([, name = '']) => this.known.get(name.toLowerCase()) ?? []);
    const unknown = held.filter(({ literal }) => !literal).map(({ value }) => value);
    const variables = new Set(unknown.join(' ').match(/\$\w+/g));
    const added = [...variables].filter((variable) => !token.value.includes(variable));
    const pos = Math.min(token.pos, ...held.map((each) => each.pos));
    return { ...token, value: [...added, token.value].join(' '), pos };
  }

  private valueOfGroup({ isBlock, statements: [only, ...others] }: Group): Token | undefined {
    return only && !isBlock && others.length === 0 ? this.plainValue(only) : undefined;
  }

  /** A string, another variable, or a path that is put together. */
  private plainValue(statement: Statement): Token | undefined {
    const [stage, ...others] = statement.type === 'chain' ? statement.pipelines.flat() : [];
    if (!stage || others.length > 0) return undefined;
    const [first, ...args] = stage.tokens.map((token) => this.resolve(token));
    if (stage.isExpression) return args.length === 0 ? first : undefined;
    if (!/^(?:Join|Resolve)-Path$/i.test(first?.value ?? '')) return undefined;
    const [folder, ...names] = args.filter(({ value }) => !value.startsWith('-'));
    const below = names.map(({ value }) => `/${value}`).join('');
    return folder && { ...folder, ...joined(folder, below) };
  }
}

function joined(folder: Token, below: string): Pick<Token, 'value' | 'literal'> {
  const isHere = /^(?:\$PWD|\(Get-Location\))(?:\.Path)?$/i.test(folder.value);
  const value = (isHere ? '.' : folder.value.slice(0, MAX_JOINED)) + below;
  return { value, literal: (isHere || folder.literal) && !/[$*?(]/.test(below) };
}

/** The variables of the environment that went into a value, since printing it prints them. */
function environmentIn(expression: string): string | undefined {
  const names = expression.slice(0, MAX_JOINED).match(/(?<=\$\{?env:)\w+/gi);
  return names?.map((name) => `$${name}`).join(' ');
}
