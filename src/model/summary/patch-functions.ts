const DECLARATION = /\b(?:function|func|def|fn|fun) (?:\([^()]*\) )?(\w+)/;

export function functionsTouched(patch: string): string[] {
  return patch
    .split('\n')
    .filter((line) => /^[+-]/.test(line))
    .flatMap((line) => DECLARATION.exec(line.slice(0, 200))?.[1] ?? []);
}
