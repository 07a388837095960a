const NAME = String.raw`([A-Za-z_$][\w$]*)`;
const DECLARATIONS = [
  // JavaScript, Go with its receivers, Python, Ruby, Rust, Kotlin, Swift, PHP and Elixir.
  String.raw`^(?:[a-z]+(?:\(crate\))? )*(?:function\*?|func|defp?|fn|fun) (?:\([^()]*\) |self\.)?${NAME}(?:\s?[(<[]|[?!]?$| do$)`,
  String.raw`^(?:export )?const ${NAME} = (?:async )?(?:\([^()]*\)(?:: [^=]+)?|\w+) =>`,
  // Methods in Java, C# and TypeScript.
  String.raw`^(?:public|private|protected|internal|static|async) (?:[\w<>[\],.?]+ )*${NAME}\(`,
].map((pattern) => new RegExp(pattern));
const LINE_START = 160;
const NAME_LIMIT = 60;

function declaredName(code: string): string | undefined {
  const start = code.slice(0, LINE_START).trim();
  for (const declaration of DECLARATIONS) {
    const name = declaration.exec(start)?.[1];
    if (name !== undefined) return name.slice(0, NAME_LIMIT);
  }
  return undefined;
}

function indentOf(code: string): number {
  return code.length - code.trimStart().length;
}

/** Functions that unified-diff hunks add, remove or change inside, as far as the hunks show. */
export function functionsTouched(patch: string): string[] {
  const touched = new Set<string>();
  let enclosing: { name: string; indent: number } | undefined;
  for (const line of patch.split('\n')) {
    const isHeader = line.startsWith('@@');
    const code = isHeader ? line.replace(/^@@[^@]*(?:@@ ?)?/, '') : line.slice(1);
    if (isHeader) enclosing = undefined;
    if (code.trim() === '') continue;
    const indent = indentOf(code);
    if (enclosing && indent <= enclosing.indent && !/^\s*[){]/.test(code)) enclosing = undefined;
    const name = enclosing ? undefined : declaredName(code);
    if (name !== undefined) enclosing = { name, indent };
    if (enclosing && /^[+-]/.test(line)) touched.add(enclosing.name);
  }
  return [...touched];
}

/** Rust and Zig keep unit tests in the file that they test. */
export function addsInlineTest(patch: string): boolean {
  return /^\+[ \t]*(?:#\[(?:\w+::)?test\b|test ".*" \{)/m.test(patch);
}
