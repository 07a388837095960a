export interface DotenvVariable {
  name: string;
  /** The ways in which shells and dotenv libraries read its value. */
  values: string[];
  isCommentedOut: boolean;
}

const SETTING =
  /^([ \t\uFEFF#]*)(?:export[ \t]+)?([\w.-]+)[ \t]*(?:=|: )[ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|`([^`]*)`|(.*))/gm;

export function variablesInDotenv(text: string): DotenvVariable[] {
  return Array.from(text.replaceAll('\r\n', '\n').matchAll(SETTING), (setting) => {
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
