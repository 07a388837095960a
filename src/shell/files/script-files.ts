/** Which files a script in Python, JavaScript or their like writes, as far as its text shows. */
import { isSecretFile } from '../../redact/secret-files.js';

const QUOTED = String.raw`(?:"[^"\n]{1,300}"|'[^'\n]{1,300}')`;
/** In quotes, or by a variable. */
const FILE = String.raw`(${QUOTED}|\$?\w{1,60})`;
const FOR_WRITING = String.raw`\s{0,9}(?:mode ?= ?)?["'][wax]`;
const WRITING_CALLS = [
  String.raw`\bopen\(\s{0,9}${FILE},${FOR_WRITING}`,
  String.raw`\b(?:(?:write|append)File(?:Sync)?|file_put_contents|(?:File|Bun)\.write)\(\s{0,9}${FILE},`,
  String.raw`(?<![\w$])${FILE}\)?\.(?:write_(?:text|bytes)\(|open\(${FOR_WRITING})`,
].map((source) => new RegExp(source, 'g'));
const ASSIGNMENT = new RegExp(
  String.raw`(?<![\w$])(\$?\w{1,60}) ?= ?(?:(?:pathlib\.)?Path\()?(${QUOTED})`,
  'g',
);
const JOINED_PATH = new RegExp(
  String.raw`\b(?:(?:os\.)?path|require\(${QUOTED}\))\.join\(${QUOTED}(?:, ?${QUOTED}){1,9}\)|\b(?:pathlib\.)?Path\(${QUOTED}\)(?: ?/ ?${QUOTED}){1,9}`,
  'g',
);
/** A whole string that is no object's key, or the target of a redirect in a command that it runs. */
const MAYBE_PATH = /["'`]([^\s"'`<>]{1,300})(?=["'`](?!:))|(?<![=-])>>? ?([\w./~-]{1,300})/g;
const LONGEST_ARGUMENT = 1000;

/** Also any file of secrets that it names, since its ways of writing one are too many to list. */
export function filesWrittenBy(text: string): string[] {
  const script = text.replace(JOINED_PATH, asOnePath);
  const named = [...script.matchAll(MAYBE_PATH)].flatMap((match) => match[1] ?? match[2] ?? []);
  const isArgument = text.length <= LONGEST_ARGUMENT && !/[\s(]/.test(text);
  return [
    ...filesInCalls(script),
    ...[...named, ...(isArgument ? [text] : [])].filter(isSecretFile),
  ];
}

function filesInCalls(script: string): string[] {
  const found = [...WRITING_CALLS, ASSIGNMENT].flatMap((each) => [...script.matchAll(each)]);
  const variables = new Map<string, string>();
  const files: string[] = [];
  for (const [, name = '', assigned] of found.sort((a, b) => a.index - b.index)) {
    const quoted = /^["']/.test(name) ? name : variables.get(name);
    if (assigned !== undefined) variables.set(name, assigned);
    else if (quoted !== undefined) files.push(unquoted(quoted));
  }
  return files;
}

function asOnePath(joined: string): string {
  const parts = joined.replace(/^require\(.*?\)/, '').match(new RegExp(QUOTED, 'g')) ?? [];
  return `'${parts.map(unquoted).join('/')}'`;
}

function unquoted(text: string): string {
  return text.slice(1, -1);
}
