/** As much of PowerShell's syntax as tells what runs. */

export interface Place {
  pos: number;
  end: number;
}

/** An argument, or a part of an expression. */
export interface Token extends Place {
  /** Without its quotes. Variables are spelled as in Bash: `$env:HOME` is `$HOME`. */
  value: string;
  literal: boolean;
  /** It starts with a quote. */
  quoted: boolean;
  /** A comma joins it to the one before. */
  continuesList: boolean;
  groups: Group[];
}

/** `( … )`, `$( … )`, `@( … )`, `@{ … }`, or the script block `{ … }`. */
export interface Group extends Place {
  isBlock: boolean;
  statements: Statement[];
}

export interface Redirection {
  /** `*` is every stream. */
  stream: string;
  operator: '>' | '>>' | '>&';
  target: Token;
}

/** One stage of a pipeline. */
export interface Stage {
  isExpression: boolean;
  tokens: Token[];
  redirections: Redirection[];
}

export interface Chain {
  type: 'chain';
  pipelines: Stage[][];
  operators: ('&&' | '||')[];
  background: boolean;
}

export interface Assignment {
  type: 'assignment';
  /** In lower case. Absent for a property or a key. */
  variable: string | undefined;
  appends: boolean;
  value: Statement;
  place: Place;
}

/** A keyword with its conditions and its block. `else` and `catch` are statements of their own. */
export interface Control {
  type: 'control';
  keyword: string;
  groups: Group[];
}

export type Statement = Chain | Assignment | Control;

/** A word that the command does not spell, such as the `-r` that stands for `-Recurse`. */
export function implied(value: string): Token {
  return { value, literal: true, quoted: false, continuesList: false, groups: [], pos: 0, end: 0 };
}
