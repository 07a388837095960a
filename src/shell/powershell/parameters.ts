/** Gives each argument of a cmdlet to its parameter, as PowerShell does. */
import { wordSet } from '../../base/text.js';
import type { Token } from './syntax.js';

/** Names with spaces between them. */
export interface Signature {
  /** In the order in which they take arguments that have no name. */
  positional?: string;
  /** The others that take a value. */
  valued?: string;
  switches?: string;
}

export interface Bound {
  /** By the parameter's full name. A switch that is on has no values. */
  values: Map<string, Token[]>;
  /** The arguments that fit no parameter. */
  rest: Token[];
}

const COMMON_VALUED = `ErrorAction WarningAction InformationAction ProgressAction ErrorVariable
  OutVariable Encoding Filter Include Exclude Credential`;
const COMMON_SWITCHES = 'Force WhatIf Confirm Verbose Debug PassThru';
const OTHER_NAMES = new Map([
  ['ea', 'ErrorAction'],
  ['wa', 'WarningAction'],
  ['lp', 'LiteralPath'],
  ['pspath', 'LiteralPath'],
  ['type', 'ItemType'],
]);
/** Every cmdlet that has several of these means the same by them. */
const PATHS = wordSet('LiteralPath FilePath');
const PARAMETER = /^[-–—]([A-Za-z]+)(?::(.*))?$/s;

export function bind(args: readonly Token[], signature: Signature): Bound {
  const positional = [...wordSet(signature.positional ?? '')];
  const switches = wordSet(`${signature.switches ?? ''} ${COMMON_SWITCHES}`);
  const valued = wordSet(`${signature.valued ?? ''} ${[...PATHS].join(' ')} ${COMMON_VALUED}`);
  const names = [...positional, ...switches, ...valued];

  const values = new Map<string, Token[]>();
  const unnamed: Token[][] = [];
  const rest: Token[] = [];
  let list: Token[] = [];
  let awaitsValue = false;
  for (const arg of args) {
    const [, given, joined] = (!arg.quoted && PARAMETER.exec(arg.value)) || [];
    const name = given && fullName(given.toLowerCase(), names);
    if (name) {
      list = joined ? [{ ...arg, value: joined }] : [];
      if (!/^\$false$/i.test(joined ?? '')) values.set(PATHS.has(name) ? 'Path' : name, list);
      awaitsValue = !joined && !switches.has(name);
    } else if (given) {
      rest.push(arg);
    } else {
      if (!awaitsValue && !arg.continuesList) unnamed.push((list = []));
      list.push(arg);
      awaitsValue = false;
    }
  }
  for (const name of positional.filter((each) => !values.has(each))) {
    const next = unnamed.shift();
    if (next) values.set(name, next);
  }
  return { values, rest: [...rest, ...unnamed.flat()] };
}

/** Any start of a name stands for it. */
function fullName(given: string, names: readonly string[]): string | undefined {
  return (
    names.find((name) => name.toLowerCase() === given) ??
    OTHER_NAMES.get(given) ??
    names.find((name) => name.toLowerCase().startsWith(given))
  );
}
