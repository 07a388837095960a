import { isNotice } from '../../analysis/summary/wrappers.js';
import { asArray, asObject, asString, parseJson } from '../../base/json.js';
import { IMAGE_ONLY } from '../../events/observation.js';

/** Much that Claude Code files under "user" was typed by nobody. */
export type UserText =
  | { kind: 'typed'; text: string; command?: string }
  | { kind: 'plan'; text: string }
  | { kind: 'shell-input'; command: string }
  | { kind: 'shell-output'; output: string }
  | { kind: 'interrupt' }
  | { kind: 'machine' };

const MACHINE_OPENINGS = [
  '<local-command-',
  '<task-notification>',
  '<agent-notification>',
  '<bash-notification>',
  '<teammate-message',
  '<user-prompt-submit-hook>',
  'Base directory for this skill:',
  'Caveat: The messages below were generated',
  'Operation stopped by hook:',
  'Stop hook feedback:',
  'This session is being continued from',
];

const CONTEXT_TAGS = ['system-reminder', 'ide_opened_file', 'ide_selection', 'ide_diagnostics'];

/** These operate the agent's own interface; they ask nothing of the model. */
const HOUSEKEEPING = new Set(
  `add-dir agents bug clear compact config context copy cost doctor effort exit export fast feedback
   help hooks ide login logout mcp memory model output-style permissions plugin quit release-notes
   rename resume rewind skills stats status tasks terminal-setup theme todos upgrade usage vim`
    .split(/\s+/)
    .map((name) => `/${name}`),
);

const TEAM_MESSAGE = /^<teammate-message([^>]*)>([^]*?)<\/teammate-message>/;
const SLASH_COMMAND = /^\/[a-z][\w:-]*(?=\s|$)/i;
const PLAN_OPENING = 'Implement the following plan:';
const PLAN_POSTSCRIPT = 'If you need specific details from before exiting plan mode';
export const INTERRUPTION = '[Request interrupted by user';

export const PERSON_REFUSED = /^The user doesn't want to (proceed|take this action)/;
export const WORDS_FOLLOW = 'the user said:';
const NOTE_TO_MODEL = /\n\nNote: The user's [^]*$/;
const NOT_THEIR_WORDS = 'The user wants to clarify these questions';

/** What the person typed when they refused a call, from the call's result. Empty for any other. */
export function refusalWords(result: string): string {
  const start = PERSON_REFUSED.test(result) ? result.indexOf(WORDS_FOLLOW) : -1;
  const said = start < 0 ? '' : result.slice(start + WORDS_FOLLOW.length);
  const words = said.replace(NOTE_TO_MODEL, '').trim();
  return words.startsWith(NOT_THEIR_WORDS) ? '' : words;
}

export function readUserText(raw: string): UserText {
  const text = withoutContext(raw);
  if (
    text === '' ||
    isNotice(text) ||
    MACHINE_OPENINGS.some((opening) => text.startsWith(opening))
  ) {
    return { kind: 'machine' };
  }
  if (text.startsWith(INTERRUPTION)) return { kind: 'interrupt' };
  if (text.startsWith(PLAN_OPENING)) {
    const [plan = ''] = text.slice(PLAN_OPENING.length).split(PLAN_POSTSCRIPT);
    return { kind: 'plan', text: plan.trim() };
  }
  if (text.startsWith('<bash-input>')) {
    return { kind: 'shell-input', command: inside('bash-input', text) };
  }
  if (text.startsWith('<bash-stdout>') || text.startsWith('<bash-stderr>')) {
    const output = `${inside('bash-stdout', text)}\n${inside('bash-stderr', text)}`;
    return { kind: 'shell-output', output: output.trim() };
  }
  if (text.startsWith('<command-name>') || text.startsWith('<command-message>')) {
    return slashCommand(inside('command-name', text), inside('command-args', text));
  }
  return HOUSEKEEPING.has(text) ? { kind: 'machine' } : { kind: 'typed', text };
}

/** A hook gets a slash command as it was typed, where a transcript has it in tags. */
export function readRawPrompt(raw: string): UserText {
  const said = readUserText(raw);
  if (said.kind !== 'typed' || said.command) return said;
  const [command] = SLASH_COMMAND.exec(said.text) ?? [];
  return command ? slashCommand(command, said.text.slice(command.length).trim()) : said;
}

function slashCommand(command: string, typed: string): UserText {
  const isInstruction = command === '/compact' && typed !== '';
  if (HOUSEKEEPING.has(command) && !isInstruction) return { kind: 'machine' };
  return { kind: 'typed', text: typed, command };
}

/** As `textOf`, but a message that is only an image has said something too. */
export function saidIn(content: unknown): string {
  const hasImage = asArray(content).some((block) => asObject(block).type === 'image');
  return textOf(content) || (hasImage ? IMAGE_ONLY : '');
}

/** What another agent asks of a member of its team, headed by its own summary of that. */
export function teamTask(text: string): { from: string; text: string } | undefined {
  const [, attributes, body = ''] = TEAM_MESSAGE.exec(text) ?? [];
  if (attributes === undefined) return undefined;
  const attribute = (name: string) => new RegExp(`\\b${name}="([^"]*)"`).exec(attributes)?.[1];
  const assignment = asObject(parseJson(body));
  const parts = body.trim().startsWith('{')
    ? [asString(assignment.subject), asString(assignment.description)]
    : [attribute('summary'), body.trim()];
  const task = parts.filter(Boolean).join('\n\n');
  return task ? { from: attribute('teammate_id') ?? 'an agent', text: task } : undefined;
}

/** The text of a message or tool result, which is a string or a list of blocks. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  return asArray(content)
    .map((block) => withoutContext(asString(asObject(block).text) ?? ''))
    .filter((text) => text !== '')
    .join('\n');
}

/** Drops what the harness put before and after. A tag in the middle is the person's own text. */
export function withoutContext(raw: string): string {
  let text = raw.trim();
  for (let previous = ''; text !== previous;) {
    previous = text;
    if (!text.startsWith('<') && !text.endsWith('>')) break;
    for (const tag of CONTEXT_TAGS) {
      const [open, close] = [`<${tag}>`, `</${tag}>`];
      if (text.startsWith(open) && text.includes(close)) {
        text = text.slice(text.indexOf(close) + close.length).trimStart();
      } else if (text.endsWith(close) && text.includes(open)) {
        text = text.slice(0, text.lastIndexOf(open)).trimEnd();
      }
    }
  }
  return text;
}

function inside(tag: string, text: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? '' : text.slice(start + tag.length + 2, end).trim();
}
