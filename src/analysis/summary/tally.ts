import { entry, lookUp, put, type Table } from '../../base/table.js';
import { oneLine, shorten } from '../../base/text.js';
import { countOf, sumOfGaps, type GapCounts } from '../../events/gaps.js';
import { isRewound, type Rewind } from '../../events/rewinds.js';
import {
  isBookkeeping,
  opensTurn,
  type CommandKind,
  type EventOf,
  type SessionEvent,
} from '../../events/schema.js';
import { OUTSIDE } from '../../events/step.js';
import { WITHHELD } from '../../events/withheld.js';
import { addToTestTally, emptyTestTally, type TestTally } from '../checks/test-state.js';
import { addsInlineTest, functionsTouched } from './patches.js';
import { isHousekeeping, type TypedPrompt } from './requests.js';
import type { SessionError } from './schema.js';
import { addToSpans, addToTimeline, emptyTimeline, type Span, type Timeline } from './timeline.js';
import { addUsage, emptyTokenTally, type TokenTally } from './token-tally.js';
import { typedPart } from './wrappers.js';

const LINE_LIMIT = 300;
const PROMPT_LIMIT = 100_000;
const PLAN_LIMIT = 1_000;
const FUNCTIONS_PER_FILE = 4;

export interface FileTally {
  operations: EventOf<'edit'>['op'][];
  edits: number;
  added: number;
  removed: number;
  /** The alphabetically first few, which do not depend on the order of events. */
  functions: string[];
  inlineTests?: true;
  first: { at: string; created: boolean };
  last: { at: string; deleted: boolean; ignored: boolean };
}

/** All that a summary needs of the events so far, in whatever order they came. Plain JSON. */
export interface Tally {
  /** These must be known before any event is added. */
  rewinds: Rewind[];
  title?: { at: string; text: string };
  sharedLines?: string[];
  spans: Span[];
  /** Dates a session in which nothing else happened. */
  firstHead?: { at: string };
  turns: number;
  prompts: Timeline<TypedPrompt>;
  /** When the words of the last turn began to be withheld, if they are. */
  withheldSince?: string;
  firstPlan?: { at: string; text: string };
  /** The first slash command that asked for work without any arguments. */
  firstBareCommand?: { at: string; name: string };
  files: Table<FileTally>;
  reads: Table<number>;
  tools: Table<number>;
  commands: Table<{ at: string; kinds: CommandKind[] }>;
  errors: Timeline<SessionError>;
  tests: TestTally;
  lastBuild?: { at: string; passed: boolean };
  commits: Table<{ at: string; subject: string }>;
  branches: Table<{ first: string; last: string }>;
  tokens: TokenTally;
  subagents: Table<true>;
  editedOutside?: true;
  refusals: number;
  interruptions: number;
  compactions: number;
  gaps?: GapCounts;
}

export function emptyTally(rewinds: Rewind[] = []): Tally {
  return {
    rewinds,
    spans: [],
    turns: 0,
    prompts: emptyTimeline(),
    files: {},
    reads: {},
    tools: {},
    commands: {},
    errors: emptyTimeline(),
    tests: emptyTestTally(),
    commits: {},
    branches: {},
    tokens: emptyTokenTally(),
    subagents: {},
    refusals: 0,
    interruptions: 0,
    compactions: 0,
  };
}

/** Each event must be added once. */
export function addEvent(tally: Tally, event: SessionEvent): void {
  // HEAD is noted when a session is opened or read, which may be long before or after its work.
  if (!isBookkeeping(event)) addToSpans(tally.spans, Date.parse(event.at));
  if (event.kind !== 'usage' && isRewound(event, tally.rewinds)) return;
  if (opensTurn(event)) tally.turns += 1;
  if (event.kind === 'prompt' && event.text === WITHHELD) tally.withheldSince ??= event.at;
  else if (opensTurn(event) && event.at > (tally.withheldSince ?? '')) delete tally.withheldSince;
  if (event.subagent !== undefined) put(tally.subagents, event.subagent, true);
  if ('tool' in event && event.tool !== undefined) increment(tally.tools, event.tool);
  addToTestTally(tally.tests, event);

  switch (event.kind) {
    case 'prompt':
      addPrompt(tally, event);
      return;
    case 'plan':
      addPlan(tally, event);
      return;
    case 'read':
      if (event.path !== undefined) increment(tally.reads, event.path);
      return;
    case 'edit':
      addEdit(tally, event);
      return;
    case 'command':
      addCommand(tally, event);
      addBuild(tally, event);
      return;
    case 'tool':
      addToolError(tally, event);
      if (event.detail === OUTSIDE) tally.editedOutside = true;
      return;
    case 'usage':
      addUsage(tally.tokens, event);
      return;
    case 'commit':
      put(tally.commits, event.sha, { at: event.at, subject: shorten(event.subject, LINE_LIMIT) });
      addBranch(tally, event);
      return;
    case 'head':
      if (event.gap) tally.gaps = sumOfGaps([tally.gaps, countOf(event.gap)]);
      if (isFirst(event.at, tally.firstHead)) tally.firstHead = { at: event.at };
      addBranch(tally, event);
      addRemarks(tally, event);
      return;
    case 'refusal':
      tally.refusals += 1;
      return;
    case 'interrupt':
      tally.interruptions += 1;
      return;
    case 'compaction':
      tally.compactions += 1;
      return;
  }
}

function increment(table: Table<number>, name: string): void {
  put(table, name, (lookUp(table, name) ?? 0) + 1);
}

function isFirst(at: string, known: { at: string } | undefined): boolean {
  return known === undefined || at < known.at;
}

function isLatest(at: string, known: { at: string } | undefined): boolean {
  return known === undefined || at >= known.at;
}

function addRemarks(tally: Tally, { at, title, sharedLines }: EventOf<'head'>): void {
  if (title !== undefined && isLatest(at, tally.title)) tally.title = { at, text: title };
  if (sharedLines) tally.sharedLines = sharedLines;
}

function addPrompt(tally: Tally, { at, via, command, ...prompt }: EventOf<'prompt'>): void {
  const text = typedPart(prompt.text);
  if (text.trim() !== '') {
    addToTimeline(tally.prompts, { at, text: shorten(text, PROMPT_LIMIT), via, command });
  } else if (
    command !== undefined &&
    !isHousekeeping(command) &&
    isFirst(at, tally.firstBareCommand)
  ) {
    tally.firstBareCommand = { at, name: command };
  }
}

function addPlan(tally: Tally, { at, text }: EventOf<'plan'>): void {
  if (isFirst(at, tally.firstPlan)) tally.firstPlan = { at, text: shorten(text, PLAN_LIMIT) };
}

function addEdit(tally: Tally, edit: EventOf<'edit'>): void {
  const first = { at: edit.at, created: edit.op === 'write' && edit.removed === 0 };
  const last = { at: edit.at, deleted: edit.op === 'delete', ignored: edit.withheld === 'ignored' };
  const file = entry(tally.files, edit.path, {
    operations: [],
    edits: 0,
    added: 0,
    removed: 0,
    functions: [],
    first,
    last,
  });
  if (isFirst(edit.at, file.first)) file.first = first;
  if (isLatest(edit.at, file.last)) file.last = last;
  if (!file.operations.includes(edit.op)) file.operations.push(edit.op);
  file.edits += 1;
  file.added += edit.added;
  file.removed += edit.removed;
  if (edit.patch === undefined) return;
  if (addsInlineTest(edit.patch)) file.inlineTests = true;
  const functions = new Set([...file.functions, ...functionsTouched(edit.patch)]);
  file.functions = [...functions].sort().slice(0, FUNCTIONS_PER_FILE);
}

function addCommand(tally: Tally, event: EventOf<'command'>): void {
  const command = shorten(event.command.trim(), LINE_LIMIT);
  const known = entry(tally.commands, command, { at: event.at, kinds: [] });
  if (isFirst(event.at, known)) known.at = event.at;
  known.kinds = [...new Set([...known.kinds, ...event.kinds])];
  if (!event.failed) return;
  const fallback = event.exit ? `Exit code ${event.exit}` : 'Failed';
  addToTimeline(tally.errors, {
    tool: event.tool ?? 'shell',
    message: oneLine(event.error ?? '', LINE_LIMIT) || fallback,
    command,
    at: event.at,
    event: event.id,
  });
}

function addBuild(tally: Tally, { at, kinds, verdicts }: EventOf<'command'>): void {
  if (kinds.includes('build') && isLatest(at, tally.lastBuild)) {
    tally.lastBuild = { at, passed: verdicts?.build === 'passed' };
  }
}

function addToolError(tally: Tally, { tool, error, path, at, id }: EventOf<'tool'>): void {
  if (error === undefined) return;
  const message = oneLine(error, LINE_LIMIT) || 'Failed';
  addToTimeline(tally.errors, {
    tool,
    message,
    ...(path !== undefined && { path }),
    at,
    event: id,
  });
}

function addBranch(tally: Tally, { at, branch }: { at: string; branch?: string }): void {
  if (branch === undefined || branch === '') return;
  const seen = entry(tally.branches, shorten(branch, LINE_LIMIT), { first: at, last: at });
  if (at < seen.first) seen.first = at;
  if (at > seen.last) seen.last = at;
}
