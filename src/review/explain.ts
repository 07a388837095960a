/** Turns line links into what `why` tells: blocks of lines, and the sessions behind them. */
import { distinct } from '../base/groups.js';
import type { Catalog } from '../store/catalog.js';
import type { SessionRecord } from '../store/index/record.js';
import type { DirectLink, Links } from './links/linker.js';
import type { Reshaping } from './links/reshapings.js';
import { turnContexts, type TurnContext } from './links/turn.js';

/** Lines that follow each other and have one source. Numbers count from 1. */
export interface Block extends Partial<TurnContext> {
  path: string;
  start: number;
  end: number;
  /** Null when no session is known to be behind them. */
  session: string | null;
  /** `edit`: the session wrote these lines. `commit`: its agent only committed them. */
  by?: 'edit' | 'commit';
  event?: string;
  commit: string | null;
  text: string[];
}

export interface LinkedSession
  extends TurnContext, Pick<SessionRecord, 'id' | 'agent' | 'author' | 'date' | 'intent'> {
  /** How many of the lines it wrote. The turn is the one that wrote most of them. */
  lines: number;
  /** Its agent made a commit that holds some of them. */
  committed: boolean;
  /** Where no session wrote or committed a line: the files that it cut down, deleted, moved or copied. */
  files?: string[];
}

export interface Why {
  /** Most lines first. Empty when nothing is known. */
  sessions: LinkedSession[];
  lines: number;
  attributedLines: number;
  blocks: Block[];
  problems: string[];
}

export interface AskedLine {
  path: string;
  position: number;
  text: string;
  commit: string | undefined;
}

interface Source {
  record: SessionRecord;
  event: string;
  by: 'edit' | 'commit';
}

/** The sessions of `also` are named even if no line is theirs. */
export async function explain(
  catalog: Catalog,
  links: Links,
  asked: readonly AskedLine[],
  also: readonly DirectLink[],
): Promise<Why> {
  const sources = asked.map((line) => sourceOf(line, links));
  const known = [...distinct(sources), ...also.map(sourceOfCommit)];
  const reshapings = known.length > 0 ? [] : latestOfEachFile(links.reshapings);
  const all = [...known, ...reshapings];
  const contexts = new Map<SessionRecord, ReturnType<typeof turnContexts>>();
  for (const record of distinct(all.map((source) => source.record))) {
    const session = await catalog.supply.open(record);
    contexts.set(record, turnContexts(await session.eventsAsStored()));
  }

  const blocks: Block[] = [];
  for (const [at, { path, position, text, commit = null }] of asked.entries()) {
    const source = sources[at];
    const line: Block = {
      path,
      start: position + 1,
      end: position + 1,
      session: source?.record.id ?? null,
      by: source?.by,
      event: source?.event,
      commit,
      text: [text],
      ...(source && contexts.get(source.record)?.(source.event)),
    };
    const last = blocks.at(-1);
    if (last && continues(last, line)) {
      last.end++;
      last.text.push(text);
    } else blocks.push(line);
  }

  const sessions = [...contexts].map(([record, contextOf]): LinkedSession => {
    const { id, agent, author, date, intent } = record;
    const own = blocks.filter(({ session, by }) => session === id && by === 'edit');
    const event = mainBlock(own)?.event ?? all.find((each) => each.record === record)?.event ?? '';
    const committed = links.direct.some((direct) => direct.record === record);
    const paths = reshapings.filter((each) => each.record === record).map(({ path }) => path);
    const files = paths.length > 0 ? paths : undefined;
    return {
      id,
      lines: sizeOf(own),
      ...contextOf(event),
      agent,
      author,
      date,
      intent,
      committed,
      files,
    };
  });
  sessions.sort((a, b) => b.lines - a.lines || (b.files?.length ?? 0) - (a.files?.length ?? 0));
  const attributedLines = sessions.reduce((sum, { lines }) => sum + lines, 0);
  return { sessions, lines: asked.length, attributedLines, blocks, problems: links.problems };
}

function latestOfEachFile(reshapings: readonly Reshaping[]): Reshaping[] {
  const oldestFirst = reshapings.toSorted((a, b) => a.time - b.time);
  return [...new Map(oldestFirst.map((each) => [each.path, each])).values()];
}

function sourceOf({ path, position, commit }: AskedLine, links: Links): Source | undefined {
  const writing = links.lines.get(path)?.get(position);
  if (writing) return { record: writing.record, event: writing.event, by: 'edit' };
  const direct = links.direct.find(({ sha }) => sha === commit);
  return direct && sourceOfCommit(direct);
}

function sourceOfCommit({ record, event }: DirectLink): Source {
  return { record, event: event.id, by: 'commit' };
}

/** A block is of one turn and model, or else of one commit. */
function continues(block: Block, line: Block): boolean {
  if (block.path !== line.path || block.end + 1 !== line.start) return false;
  if (block.session !== line.session || block.by !== line.by) return false;
  if (block.by !== 'edit') return block.commit === line.commit;
  return block.turn === line.turn && block.model === line.model;
}

/** The largest block of the turn that wrote most. */
function mainBlock(blocks: readonly Block[]): Block | undefined {
  const byTurn = new Map<number | undefined, number>();
  for (const block of blocks) {
    byTurn.set(block.turn, (byTurn.get(block.turn) ?? 0) + block.text.length);
  }
  const linesInTurn = ({ turn }: Block) => byTurn.get(turn) ?? 0;
  const [main] = blocks.toSorted(
    (a, b) => linesInTurn(b) - linesInTurn(a) || b.text.length - a.text.length,
  );
  return main;
}

function sizeOf(blocks: readonly Block[]): number {
  return blocks.reduce((sum, { text }) => sum + text.length, 0);
}
