/** Which language a command is in. It needs no parser, so hooks may load it. */

export const POWERSHELL = 'powershell';

export type Dialect = 'bash' | typeof POWERSHELL;

/** A command's text, or anything that holds it and may say what ran it, such as an event. */
export type Command = string | { command: string; shell?: string; tool?: string };

const QUOTED = /@'\r?\n[^]*?\n'@|@"\r?\n[^]*?\n"@|'[^']*'|"(?:[^"`]|`[^])*"|(?<=^|\s)#.*/g;
const EMPTIED: Record<string, string> = { '#': '', '@': "@''" };
const MAX_READ = 20_000;

const VERBS = `Add Clear Compare ConvertFrom ConvertTo Copy Expand Export ForEach Format Get Import
  Invoke Join Measure Move New Out Pop Push Remove Rename Resolve Select Set Sort Start Stop Tee Test
  Where Write`.replace(/\s+/g, '|');
const CALL_START = String.raw`(?:^|[;|({\n]|&&)[ \t]{0,40}`;

function atStartOfCall(...signs: RegExp[]): RegExp {
  return new RegExp(`${CALL_START}(?:${signs.map(({ source }) => source).join('|')})`);
}

/** Each of these is an error in the other language. Quoted text has been emptied. */
const ONLY_POWERSHELL = atStartOfCall(
  new RegExp(String.raw`(?:${VERBS})-[A-Z][A-Za-z]+(?![\w./-])`),
  /\$[Ee]nv:\w/,
  /\$\w{1,80} {0,9}\+?= ?[^=~]/,
  /& {1,9}['".$]/,
  /@['"]/,
  /[\w.:-]{1,80}\\[\w.][\w.\\-]{0,200}\.(?:exe|bat|cmd|ps1)\b/,
  /\.{1,2}\\\w/,
  /\[[\w.]{1,80}\]::/,
  /(?:gci|gi|dir|ls) [Ee]nv:/,
);
const ONLY_BASH = atStartOfCall(
  /(?:then|fi|done|esac)(?=$|[\s;])(?! *=)/,
  /export \w{1,80}=/,
  /\[\[? /,
);
/** `CI=1 npm test`. In PowerShell only the keys of a table look like that. */
const SETS_VARIABLE = atStartOfCall(/[A-Za-z_]\w{0,80}=/);
const HEREDOC = /<<-? ?['\w]/;

/** These start PowerShell or cmd from any shell. */
const WINDOWS_SHELL = /\b(?:pwsh|powershell)\b|\bcmd(?:\.exe)?['"]? +['"]?\//i;

export function textOf(command: Command): string {
  return typeof command === 'string' ? command : command.command;
}

/**
 * It goes by the command alone and never by this machine, since a session is judged again on
 * teammates' machines. Syntax that only one language has counts most: an agent's shell can be changed.
 */
export function dialectOf(command: Command): Dialect {
  const { shell, tool } = typeof command === 'string' ? { shell: '', tool: '' } : command;
  if (tool?.toLowerCase() === POWERSHELL) return POWERSHELL;
  const text = textOf(command).slice(0, MAX_READ);
  const isLikely = shell === POWERSHELL;
  if (!isLikely && !ONLY_POWERSHELL.test(text)) return 'bash';
  const syntax = text.replace(QUOTED, (quoted) => EMPTIED[quoted.charAt(0)] ?? "''");
  if (ONLY_BASH.test(syntax) || HEREDOC.test(syntax)) return 'bash';
  if (SETS_VARIABLE.test(syntax) && !syntax.includes('@{')) return 'bash';
  return isLikely || ONLY_POWERSHELL.test(syntax) ? POWERSHELL : 'bash';
}

/** Whether it may run programs by names that its text lacks, as `del` is `rm`. */
export function mayUseOtherNames(command: Command): boolean {
  return dialectOf(command) === POWERSHELL || WINDOWS_SHELL.test(textOf(command));
}
