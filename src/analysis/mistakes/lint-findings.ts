/** Reads which rules a linter's output says are broken. */

export interface LintFinding {
  rule: string;
  message?: string;
  file?: string;
  line?: number;
}

/** Task runners put the task's name before each line. */
export const TASK_PREFIX =
  /^(?:\[[a-z][\w:@/.-]{0,60}\] |[\w@/.-]{1,60}(?:(?::[a-z][\w-]{0,30}){1,2}| [a-z]{3,12}(?=: error)): )/;
const PLACE = String.raw`(?<file>[^\s:()]{1,300}\.\w{1,8})[:(](?<line>\d{1,6})(?:[:,]\d{1,6})?\)?`;
const CODE = String.raw`(?<rule>[A-Z]{1,5}\d{3,4})`;
const LEVEL = '(?:(?:error|warning|note|style|info)(?:: | (?=[A-Z]+[0-9])))?';

/** A finding on a line of its own. The names are of a linter that prints each form. */
const FINDINGS = [
  // golangci-lint, pylint, SwiftLint, ktlint
  String.raw`${PLACE}: ${LEVEL}(?<message>.+) \((?<rule>[a-z][\w:-]{2,60})\)$`,
  // Biome
  String.raw`${PLACE} lint/\w+/(?<rule>\w+)`,
  // RuboCop
  String.raw`${PLACE}: [CWE]: (?:\[Correct\w+\] )?(?<rule>\w+/\w+): (?<message>.+)`,
  // flake8, Ruff, markdownlint, .NET analyzers
  String.raw`${PLACE}:? ${LEVEL}${CODE}(?:/[\w/-]+)?:? (?:\[\*\] )?(?<message>.+)`,
  // ESLint's unix format, ShellCheck's gcc format, detekt, Checkstyle, clang-tidy
  String.raw`(?:\[\w+\] )?${PLACE}: ${LEVEL}(?<message>.+) \[(?:\w+/)?(?<rule>[A-Za-z@][\w@/-]{2,60})\]$`,
  // ESLint and stylelint, under a line that names the file
  String.raw`(?<line>\d{1,6}):\d{1,6} {2,}(?:error|warning|✖|⚠) {1,9}(?<message>\S.*?) {2,}(?<rule>[\w@/-]+)$`,
  // Ruff, above a line that names the file
  String.raw`${CODE} (?:\[\*\] )?(?<message>[A-Z\x60].+)`,
  // oxlint
  String.raw`[×x⚠!] [\w-]+\((?<rule>[\w/-]+)\): (?<message>.+)`,
  // ShellCheck
  String.raw`\^[-^]* ${CODE}(?: \(\w+\))?: (?<message>.+)`,
  // Clippy, some lines below its message
  String.raw`= (?:note|help): .*(?:clippy::|rust-clippy/\S+#)(?<rule>[a-z_-]+)`,
  // golangci-lint's count of each rule
  String.raw`\* (?<rule>[a-z][\w-]{2,40}): [1-9]\d{0,5}$`,
].map((source) => new RegExp(`^${source}`));

const LOCATED = new RegExp(`^${PLACE}: (?<message>.+)`);
const FILE_HEADING = /^(?:In )?(?<file>\S+\.\w{1,8})(?: line \d+:)?$/;
const POINTER = new RegExp(String.raw`^(?:--> |[╭,][─-]\[)${PLACE}`);
const MESSAGE_BELOW = /^[×!i⚠✖] (.+)/;
const MESSAGE_ABOVE = /^(?:error|warning): (.+)/;
/** Linters pass on the compiler's complaints, which are no matter of style. */
const NOT_A_RULE = /^(?:typecheck|syntax-error|all|(?:TS|CS|FS|BC|MSB|NU)\d+|E999)$/;

/** The first finding of each rule in each file. */
export function lintFindings(output: string): LintFinding[] {
  const lines = output.split('\n').map((line) => line.replace(TASK_PREFIX, '').trim());
  const findings: LintFinding[] = [];
  for (const position of lines.keys()) {
    const finding = findingAt(lines, position);
    if (!finding || NOT_A_RULE.test(finding.rule)) continue;
    const isKnown = ({ rule, file }: LintFinding) =>
      rule === finding.rule && file === (finding.file ?? file);
    if (!findings.some(isKnown)) findings.push(finding);
  }
  const [only, another] = findings;
  if (!only || another || only.message || only.file) return findings;
  // A long line was cut before its rule, and the count names only one.
  const located = firstMatch(lines, LOCATED);
  return [{ ...placeOf(located), rule: only.rule, message: located?.message }];
}

function findingAt(lines: readonly string[], position: number): LintFinding | undefined {
  const line = lines[position] ?? '';
  const found = FINDINGS.map((pattern) => pattern.exec(line)?.groups).find(Boolean);
  if (!found?.rule) return undefined;
  const above = lines.slice(0, position).reverse();
  const below = lines.slice(position + 1, position + 3);
  if (line.startsWith('= ')) {
    const message = above.map((each) => MESSAGE_ABOVE.exec(each)?.[1]).find(Boolean);
    const rule = found.rule.replaceAll('-', '_');
    return { ...placeOf(firstMatch(above, POINTER)), rule, message };
  }
  if (line.startsWith('* ')) return { rule: found.rule };
  const place = found.file
    ? found
    : (firstMatch(below, POINTER) ?? firstMatch(above, FILE_HEADING));
  const message = found.message ?? below.map((each) => MESSAGE_BELOW.exec(each)?.[1]).find(Boolean);
  return { ...placeOf({ line: found.line, ...place }), rule: found.rule, message };
}

function firstMatch(lines: readonly string[], pattern: RegExp) {
  return lines.map((line) => pattern.exec(line)?.groups).find(Boolean);
}

function placeOf({ file, line }: Partial<Record<string, string>> = {}) {
  return { file: file?.replace(/^\.\//, ''), line: line ? Number(line) : undefined };
}
