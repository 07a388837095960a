/** Takes off what Gemini CLI wraps around prompts and results. */
import { asArray, asObject, asString } from '../../base/json.js';

const [CONTEXT_OPEN, CONTEXT_CLOSE] = ['<hook_context>', '</hook_context>'];
const REFERENCED_FILES = '--- Content from referenced';
const MACHINE_OPENINGS = [
  '<session_context>',
  '<state_snapshot>',
  'I ran the following shell command:',
  'System: ',
];

const RESULT_TRAILER = /^(Error|Exit Code|Signal|Background PIDs|Process Group PGID): /;
const UNFINISHED = /^Command (was (automatically )?cancelled|moved to back|is running in back)/;

/** Content is a string, or a list of parts of which some are thinking. */
export function textOfParts(content: unknown): string {
  if (typeof content === 'string') return content;
  return asArray(content)
    .map(asObject)
    .flatMap(({ text, thought }) => (thought ? [] : (asString(text) ?? [])))
    .join('\n');
}

/** Empty when no person typed any of it. */
export function typedText(raw: string): string {
  const [beforeFiles = ''] = withoutHookContext(raw).split(REFERENCED_FILES, 1);
  const text = beforeFiles.trim();
  return MACHINE_OPENINGS.some((opening) => text.startsWith(opening)) ? '' : text;
}

/** Only what stands at either end. A tag in the middle is the person's own text. */
export function withoutHookContext(raw: string): string {
  let text = raw.trim();
  while (text.endsWith(CONTEXT_CLOSE) && text.includes(CONTEXT_OPEN)) {
    text = text.slice(0, text.lastIndexOf(CONTEXT_OPEN)).trimEnd();
  }
  while (text.startsWith(CONTEXT_OPEN) && text.includes(CONTEXT_CLOSE)) {
    text = text.slice(text.indexOf(CONTEXT_CLOSE) + CONTEXT_CLOSE.length).trimStart();
  }
  return text;
}

/** The status is on a line after the output, and only when it is not 0. */
export function readShellResult(raw: string): { exit: number | null; output: string } {
  const text = withoutHookContext(raw)
    .replace(/^<untrusted_context>\n?/, '')
    .replace(/\n?<\/untrusted_context>$/, '');
  if (UNFINISHED.test(text)) return { exit: null, output: '' };

  const lines = text.split('\n');
  const trailer = lines.splice(lines.findLastIndex((line) => !RESULT_TRAILER.test(line)) + 1);
  const valueOf = (name: string) =>
    trailer
      .findLast((line) => line.startsWith(name) && !line.endsWith('(none)'))
      ?.slice(name.length);
  const errors = trailer.filter((line) => line.startsWith('Error: ') && !line.endsWith('(none)'));
  // Older versions repeat the command and its directory first.
  const start = lines.findIndex((line) => line.startsWith('Output: '));
  const printed = [...lines.slice(Math.max(start, 0)), ...errors].join('\n');
  const output = printed.replace(/^Output: (\(empty\)$)?/, '');

  const status = Number(valueOf('Exit Code: ') ?? (valueOf('Signal: ') ? NaN : 0));
  return { exit: Number.isInteger(status) ? status : null, output };
}
