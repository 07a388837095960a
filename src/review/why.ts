import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { authorOf } from '../config/config.js';
import { blame, earlierNames, type BlamedLine } from '../git/blame.js';
import { isShallow, readCommit, type Commit } from '../git/commits.js';
import { diffBetween } from '../git/diff.js';
import { BackstoryError, UsageError } from '../git/errors.js';
import type { Repository } from '../git/repository.js';
import { distinct } from '../model/groups.js';
import type { Catalog } from '../store/catalog.js';
import type { SessionRecord } from '../store/index/record.js';
import { link, type Links } from './links/linker.js';
import { SLACK_MS, subjectOfBlame, subjectOfDiff } from './links/subject.js';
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
}

export interface Why {
  /** Most lines first. Empty when nothing is known. */
  sessions: LinkedSession[];
  lines: number;
  attributedLines: number;
  blocks: Block[];
  problems: string[];
}

interface AskedLine {
  path: string;
  position: number;
  text: string;
  commit: string | undefined;
}

const DAY_MS = 24 * 60 * 60_000;

/** The sessions behind the lines that a commit adds to its first parent. */
export async function whyCommit(
  repository: Repository,
  catalog: Catalog,
  sha: string,
): Promise<Why> {
  const commit = await readCommit(repository, sha);
  const parent = await firstParent(repository, commit);
  const files = await diffBetween(repository, parent?.sha, sha);
  const arrival = { by: commit.committedAt + SLACK_MS, authors: [commit.author] };
  const links = await link(catalog, {
    subjects: files.map((file) => subjectOfDiff(file, arrival, parent?.authoredAt ?? 0)),
    commits: [commit],
    times: [commit.authoredAt, commit.committedAt],
    authors: [commit.author],
    lookBackMs: 365 * DAY_MS,
    sessionsPerFile: 60,
    patience: 3,
  });
  const asked = files.flatMap(({ path, added, after }) =>
    added.map((position) => ({ path, position, text: after[position] ?? '', commit: sha })),
  );
  return explain(catalog, links, asked, links.direct);
}

/** The sessions behind a file as it is now, or some of its lines. `path` is from the root. */
export async function whyFile(
  repository: Repository,
  catalog: Catalog,
  path: string,
  range?: { start: number; end: number },
): Promise<Why> {
  const [blamed, names, git] = await Promise.all([
    linesOf(repository, path),
    earlierNames(repository, path),
    repository.config(),
  ]);
  const { start = 1, end = blamed.length } = range ?? {};
  if (range && start > blamed.length)
    throw new UsageError(`${path} has only ${blamed.length} lines.`);
  const asked = blamed.map((line, position) => ({ ...line, position })).slice(start - 1, end);

  // The whole file is linked, since a short line goes by its neighbours.
  const subject = subjectOfBlame(path, names, blamed, authorOf(git));
  const commits = distinct(asked.map(({ commit }) => commit));
  const hasUncommitted = asked.some(({ commit }) => !commit);
  const links = await link(catalog, {
    subjects: [subject],
    commits,
    times: [
      ...commits.flatMap(({ authoredAt, committedAt }) => [authoredAt, committedAt]),
      ...(hasUncommitted ? [Date.now()] : []),
    ],
    authors: distinct(commits.map(({ author }) => author)),
    lookBackMs: Infinity,
    sessionsPerFile: 500,
    patience: 4,
  });
  return explain(
    catalog,
    links,
    asked.map(({ position, text, commit }) => ({ path, position, text, commit: commit?.sha })),
    [],
  );
}

async function firstParent(repository: Repository, { sha, parents: [parent] }: Commit) {
  if (parent) return readCommit(repository, parent);
  const stored = await repository.objects.readCommit(sha);
  if (!stored?.parents.length || !(await isShallow(repository))) return undefined;
  throw new BackstoryError(
    `This shallow checkout lacks the parent of ${sha.slice(0, 7)}.`,
    'Fetch it with: git fetch --deepen=1',
  );
}

async function linesOf(repository: Repository, path: string): Promise<BlamedLine[]> {
  const { workTree } = repository;
  const tracked = await blame(repository, path, workTree ? undefined : 'HEAD');
  if (tracked) return tracked;
  const text = readFileSync(join(repository.requireWorkTree(), path), 'utf8');
  return text === ''
    ? []
    : text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => ({ text: line, commit: undefined, path }));
}

/** `also` are sessions to name even if no line is theirs. */
async function explain(
  catalog: Catalog,
  links: Links,
  asked: readonly AskedLine[],
  also: Links['direct'],
): Promise<Why> {
  const sources = asked.map(({ path, position, commit }) => {
    const writing = links.lines.get(path)?.get(position);
    if (writing) return { record: writing.record, event: writing.event, by: 'edit' as const };
    const direct = links.direct.find(({ sha }) => sha === commit);
    return direct && { record: direct.record, event: direct.event.id, by: 'commit' as const };
  });
  const all = [
    ...distinct(sources),
    ...also.map(({ record, event }) => ({ record, event: event.id, by: 'commit' as const })),
  ];
  const contexts = new Map<SessionRecord, ReturnType<typeof turnContexts>>();
  for (const record of distinct(all.map((source) => source.record))) {
    contexts.set(record, turnContexts(await (await catalog.supply.open(record)).events()));
  }

  const blocks: Block[] = [];
  for (const [at, { path, position, text, commit = null }] of asked.entries()) {
    const source = sources[at];
    const last = blocks.at(-1);
    const isNext =
      last?.path === path &&
      last.end === position &&
      last.session === (source?.record.id ?? null) &&
      last.by === source?.by;
    const context =
      source &&
      (isNext && last.event === source.event ? last : contexts.get(source.record)?.(source.event));
    if (isNext && last.turn === context?.turn && (source ?? last.commit === commit)) {
      last.end++;
      last.text.push(text);
    } else {
      const place = { path, start: position + 1, end: position + 1, commit, text: [text] };
      blocks.push({
        ...context,
        ...place,
        session: source?.record.id ?? null,
        by: source?.by,
        event: source?.event,
      });
    }
  }

  const sessions = [...contexts].map(([record, contextOf]): LinkedSession => {
    const own = blocks.filter(({ session, by }) => session === record.id && by === 'edit');
    const linesInTurn = (turn: number | undefined) =>
      sizeOf(own.filter((block) => block.turn === turn));
    const [main] = own.toSorted(
      (a, b) => linesInTurn(b.turn) - linesInTurn(a.turn) || sizeOf([b]) - sizeOf([a]),
    );
    const { id, agent, author, date, intent } = record;
    const event = main?.event ?? all.find((source) => source.record === record)?.event ?? '';
    const committed = links.direct.some((direct) => direct.record === record);
    return { id, lines: sizeOf(own), ...contextOf(event), agent, author, date, intent, committed };
  });
  sessions.sort((a, b) => b.lines - a.lines);
  const attributedLines = sessions.reduce((sum, { lines }) => sum + lines, 0);
  return { sessions, lines: asked.length, attributedLines, blocks, problems: links.problems };
}

function sizeOf(blocks: readonly Block[]): number {
  return blocks.reduce((sum, { start, end }) => sum + end - start + 1, 0);
}
