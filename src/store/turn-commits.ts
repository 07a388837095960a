import type { Draft } from '../analysis/drafts/draft.js';
import type { Summary } from '../analysis/summary/schema.js';
import { summaryText } from '../analysis/summary/text.js';
import { requestIn } from '../analysis/summary/wrappers.js';
import { shortHash } from '../base/hash.js';
import { counted, oneLine } from '../base/text.js';
import { splitTurns, type SessionEvent } from '../events/schema.js';
import type { FileChange, NewCommit } from '../git/fast-import.js';
import { MAX_BLOB_BYTES, toStoredJson } from './layout.js';
import { draftFile } from './memory/draft-file.js';
import type { SessionHeader } from './shadow-branch.js';

/** Later chunks go in numbered folders, so that no tree grows without bound. */
const CHUNKS_PER_FOLDER = 2000;
const SUBJECT_LENGTH = 72;
const FILES_IN_MESSAGE = 10;

export interface NewTurns {
  header: SessionHeader;
  /** In time order, none of them stored yet. */
  events: readonly SessionEvent[];
  /** Of the whole session, these events included. */
  summary: Summary;
  storedChunks: number;
  /** The learnings that an event proposes. Called once for each event, in order. */
  draftsOf?: (event: SessionEvent) => Draft[];
}

/**
 * One commit a turn. Only the last carries the summary, since one in each would make the import
 * of a long session quadratic.
 */
export function turnCommits(turns: NewTurns): { commits: NewCommit[]; chunkCount: number } {
  const { header, summary, draftsOf = () => [] } = turns;
  let chunkCount = turns.storedChunks;

  const commits = splitTurns(turns.events).map((turn, position, all) => {
    const changes: FileChange[] = chunksOf(turn).map(({ name, content }) => {
      return { path: chunkPath(name, chunkCount++), content };
    });
    changes.push(...turn.flatMap(draftsOf).map((draft) => draftFile(draft, header)));
    if (position === 0) changes.push({ path: 'session.json', content: toStoredJson(header) });
    if (position === all.length - 1) changes.push(...summaryFiles(summary));
    const time = new Date(turn.at(-1)?.at ?? header.start);
    return { author: header.author, time, message: messageOf(turn), changes };
  });
  return { commits, chunkCount };
}

export function summaryFiles(summary: Summary): FileChange[] {
  return [
    { path: 'summary.json', content: toStoredJson(summary) },
    { path: 'summary.txt', content: summaryText(summary) },
  ];
}

export function chunkPath(name: string, number: number): string {
  const folder = Math.floor(number / CHUNKS_PER_FOLDER);
  return folder === 0 ? `events/${name}` : `events/${folder}/${name}`;
}

export function chunkName(firstAt: string, content: string | Buffer, part = 0): string {
  const order = part === 0 ? '' : `~${String(part).padStart(4, '0')}`;
  return `${compactTime(firstAt)}${order}-${shortHash(content, 10)}.jsonl`;
}

export function compactTime(time: string): string {
  return time.replace(/[-:.]/g, '');
}

function chunksOf(turn: readonly SessionEvent[]): { name: string; content: Buffer }[] {
  const whole = Buffer.from(turn.map((event) => `${JSON.stringify(event)}\n`).join(''));
  const chunks = [];
  for (let start = 0; start < whole.length;) {
    // No single event is as large as a blob may be, so there is always a line break to cut at.
    const end = whole.lastIndexOf('\n', start + MAX_BLOB_BYTES - 1) + 1;
    const content = whole.subarray(start, end > start ? end : undefined);
    chunks.push({ name: chunkName(turn[0]?.at ?? '', content, chunks.length), content });
    start += content.length;
  }
  return chunks;
}

/** What `git log` shows of a turn: what was asked, and what came of it. */
function messageOf(turn: readonly SessionEvent[]): string {
  const files = new Set<string>();
  const commands = { ran: 0, failed: 0 };
  let asked: string | undefined;
  for (const event of turn) {
    if (event.kind === 'prompt') asked ??= `${event.command ?? ''} ${requestIn(event.text)}`;
    if (event.kind === 'plan') asked ??= event.text.replace(/^#+/, '').split('\n', 1)[0];
    if (event.kind === 'edit') files.add(event.path);
    if (event.kind === 'command') commands.ran++;
    if (event.kind === 'command' && event.failed) commands.failed++;
  }

  const body = [...files].slice(0, FILES_IN_MESSAGE).map((path) => `Changed ${oneLine(path)}`);
  if (files.size > FILES_IN_MESSAGE) {
    body.push(`and ${counted(files.size - FILES_IN_MESSAGE, 'more file')}`);
  }
  if (commands.ran > 0) {
    const failures = commands.failed > 0 ? `, ${commands.failed} failed` : '';
    body.push(`Ran ${counted(commands.ran, 'command')}${failures}`);
  }
  const subject = oneLine(asked?.slice(0, 1000) ?? '', SUBJECT_LENGTH) || 'Continue the turn';
  return [subject, body.join('\n')].join('\n\n').trim();
}
