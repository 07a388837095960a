import { nameOf } from '../base/identity.js';
import { counted, listed, oneLine, printable, shorten } from '../base/text.js';
import type { Block, LinkedSession } from '../review/why/sessions.js';
import type { WhyResult } from '../review/why/why.js';
import { columns, indented } from './layout.js';
import type { Colours, Output } from './output.js';
import { localTime, shortIds } from './values.js';

const SAID_LENGTH = 400;
const PROMPT_IN_HEADING = 70;
const ANSWER_IN_HEADING = 30;
const FILES_NAMED = 3;

export function whyLines(result: WhyResult, out: Output): string[] {
  const { sessions, lines, attributedLines, blocks } = result;
  const shortId = shortIds(sessions.map(({ id }) => id));
  const what = result.kind === 'commit' ? 'added line' : 'line';
  const total =
    sessions.length === 0
      ? `No recorded session is known to be behind ${result.kind === 'lines' && lines === 1 ? 'this line' : `these ${counted(lines, what)}`}.`
      : `Sessions wrote ${attributedLines} of ${counted(lines, what)}.`;
  const code =
    result.kind === 'commit'
      ? []
      : blocks.flatMap((block) => blockLines(block, sessions, shortId, out));
  const details = sessions.flatMap((session) => [
    '',
    ...sessionLines(session, shortId(session.id), out.colours),
  ]);
  return [...code, ...(code.length > 0 ? [''] : []), total, ...details];
}

function blockLines(
  block: Block,
  sessions: readonly LinkedSession[],
  shortId: (id: string) => string,
  { colours, width }: Output,
) {
  const session = sessions.find(({ id }) => id === block.session);
  const asked = block.by === 'commit' ? 'only committed by its agent' : askedIn(block);
  const heading = session
    ? `${colours.cyan(oneLine(shortId(session.id)))} ${oneLine(nameOf(session.author))}, ${localTime(session.date).slice(0, 10)}: ${asked}`
    : colours.dim(
        `no session; ${block.commit ? `commit ${block.commit.slice(0, 7)}` : 'not committed'}`,
      );
  const numbered = block.text.map(
    (text, offset) =>
      `${colours.dim(String(block.start + offset).padStart(5))}  ${shorten(printable(text), width - 7)}`,
  );
  return [heading, ...numbered];
}

function askedIn({ prompt = '', proposal, request }: Block): string {
  const subject = proposal ?? request;
  if (subject === undefined) return `"${oneLine(prompt, PROMPT_IN_HEADING)}"`;
  const relation = proposal === undefined ? 'after' : 'to';
  return `"${oneLine(prompt, ANSWER_IN_HEADING)}" ${relation} "${oneLine(subject, PROMPT_IN_HEADING)}"`;
}

function sessionLines(session: LinkedSession, id: string, colours: Colours): string[] {
  const { lines, committed, author, agent, date, turn, prompt, explanation, intent } = session;
  const { request, proposal, files } = session;
  const changed = files && `changed ${oneLine(listed(files, FILES_NAMED))}`;
  const did = [lines > 0 && counted(lines, 'line'), changed, committed && 'made the commit']
    .filter(Boolean)
    .join(', ');
  const said = (text?: string | null) =>
    oneLine(text?.slice(0, 4 * SAID_LENGTH) ?? '', SAID_LENGTH);
  const rows = [
    ['Goal', turn > 1 && said(intent) !== said(request) ? said(intent) : ''],
    ['Asked', said(request ?? (proposal === undefined ? prompt : ''))],
    ['Proposed', said(proposal)],
    [proposal === undefined ? 'Then' : 'Answer', (request ?? proposal) ? said(prompt) : ''],
    ['Agent', said(explanation)],
  ].filter(([, text]) => text !== '');
  return [
    `${colours.cyan(oneLine(id))}  ${did}  ${oneLine(nameOf(author))} with ${agent}, ${localTime(date)}, turn ${turn}`,
    ...indented(columns(rows)),
  ];
}
