export interface DotenvVariable {
  name: string;
  /** The ways in which shells and dotenv libraries read its value. */
  values: string[];
  isCommentedOut: boolean;
}

const NAME = String.raw`^([ \t\uFEFF#]*)(?:export[ \t]+)?([\w.-]+)[ \t]*(?:=|: )[ \t]*`;
const QUOTED = String.raw`"((?:[^"\\]|\\.)*)"|'([^']*)'|\x60([^\x60]*)\x60`;
// A stray quote in a comment must not swallow the settings below it.
const CLOSES_IN_COMMENT = String.raw`(?:(?<!^[ \t\uFEFF]*#.*)|(?="[^"\n]*"|'[^'\n]*'))`;
const SETTING = new RegExp(`${NAME}(?:${CLOSES_IN_COMMENT}(?:${QUOTED})|(.*))`, 'gm');

export function variablesInDotenv(text: string): DotenvVariable[] {
  return Array.from(text.replace(/\r\n?/g, '\n').matchAll(SETTING), (setting) => {
    const [, before = '', name = '', double, single, backticked, bare] = setting;
    const values =
      double === undefined
        ? [single ?? backticked ?? bare?.split(/[ \t]#/)[0] ?? '']
        : [double, unescaped(double.replaceAll('\\n', '\n')), unescaped(double)];
    return { name, values, isCommentedOut: before.includes('#') };
  });
}

function unescaped(text: string): string {
  return text.replace(/\\(["\\$])/g, '$1');
}
