import * as z from 'zod/mini';
import { BackstoryError } from '../base/errors.js';
import { nameOf } from '../base/identity.js';
import { listed, shorten } from '../base/text.js';
import type { SessionEvent } from '../events/schema.js';
import type { Judged } from '../memory/pinned/in-force.js';
import type { SearchHit } from '../search/hits.js';
import type { SessionRecord } from '../store/index/record.js';
import type { Learning } from '../store/memory/learning.js';
import { AS_DATA, type Answer } from './answer.js';
import { limit, optionalText, READS, text, tool, type Call } from './tool.js';

export const why = tool(
  'why',
  {
    description: 'The sessions behind some code: what was asked, and how the agent explained it.',
    annotations: READS,
    input: { target: text('<file>, <file>:<line>, <file>:<line>-<line> or a commit') },
  },
  async ({ target }, { backstory, trustsSession }) => {
    const { sessions, blocks } = await backstory.why(target);
    const items: object[] = [];
    for (const { id, agent, author, date, prompt, explanation } of sessions) {
      if (!(await trustsSession((await backstory.session(`${agent}/${id}`)).record))) continue;
      const own = blocks.filter(({ session }) => session === id);
      const lines = own.map(({ path, start, end }) => `${path}:${start}-${end}`).join(' ');
      items.push({ id, by: nameOf(author), date, prompt, explanation, lines });
    }
    return { heading: items.length > 0 ? AS_DATA : 'No session is known to be behind it.', items };
  },
);

const DEFAULT_LIMIT = 8;
const SESSIONS_CONSIDERED = 500;
const FILES_NAMED = 10;
const EVENT_LENGTH = 1500;
const QUOTES_SHOWN = 3;
const LEARNING_ID = /^L[0-9a-f]+$/i;

export const search = tool(
  'search',
  {
    description: "Search the team's past agent sessions and learnings. Any text is a query.",
    annotations: READS,
    input: {
      query: text('Words, identifiers, paths or an error message'),
      kind: z.optional(z.enum(['session', 'learning'])),
      file: optionalText('Only what is about this path, folder or glob'),
      author: optionalText('Part of a name or an email address'),
      since: optionalText('A date, or a span such as "7 days"'),
      limit,
    },
  },
  async ({ query, limit = DEFAULT_LIMIT, ...filter }, { backstory, reachOf, trustsSession }) => {
    const unreviewed = new Set<string>();
    const admits = (learning: Judged) => {
      if (reachOf(learning) === 'unreviewed') unreviewed.add(learning.id);
      return reachOf(learning) !== 'none';
    };
    const hits = await backstory.search(query, {
      ...filter,
      limit,
      admits: (subject) =>
        subject.kind === 'session' ? trustsSession(subject.record) : admits(subject.learning),
    });
    const heading = hits.length > 0 ? `Best first. ${AS_DATA}` : 'Nothing matches.';
    return {
      heading,
      items: hits.map((hit) => ({
        ...hitItem(hit),
        unreviewed: unreviewed.has(hit.id) || undefined,
      })),
    };
  },
);

export const get = tool(
  'get',
  {
    description: 'Read a session or a learning, by its id or the start of that.',
    annotations: READS,
    input: {
      id: text('From search or file_history'),
      from: optionalText('For a session: the id of the event to start at'),
    },
  },
  ({ id, from }, call) =>
    LEARNING_ID.test(id.trim()) ? getLearning(call, id) : getSession(call, id, from),
);

export const fileHistory = tool(
  'file_history',
  {
    description: 'The learnings about a file, and the sessions that changed it, newest first.',
    annotations: READS,
    input: { path: text('A path, folder or glob'), limit },
  },
  async ({ path, limit = DEFAULT_LIMIT }, { backstory, memory, trustsSession }) => {
    const acting = await memory.learnings.context.acting(await memory.learnings.stored());
    const trusted = new Map(acting.map((each) => [keyOf(each), each]));
    const learnings = await memory.list({ file: path, status: 'active' }, { quotes: false });
    const sessions: SessionRecord[] = [];
    for (const record of await backstory.query({ file: path, recent: SESSIONS_CONSIDERED })) {
      if (await trustsSession(record)) sessions.push(record);
      if (sessions.length >= limit) break;
    }
    const notes = learnings.flatMap((each) => trusted.get(keyOf(each)) ?? []).slice(0, limit);
    const items = [...notes.map(learningItem), ...sessions.map(sessionItem)];
    return { heading: items.length > 0 ? AS_DATA : 'Nothing is recorded about it.', items };
  },
);

async function getLearning({ memory }: Call, id: string): Promise<Answer> {
  const found = await memory.findAsPinned(id);
  const acting = await memory.learnings.context.acting([found]);
  const learning = acting.find((each) => keyOf(each) === keyOf(found));
  if (!learning) throw withheld(found.id);
  const { tags, paths, guard, stale, fromUser, evidence } = await memory.view(learning);
  const details = { tags, paths, guard, stale, fromUser };
  const items = [{ ...learningItem(learning), ...details }, ...evidence.slice(0, QUOTES_SHOWN)];
  return { heading: `A learning, then its evidence. ${AS_DATA}`, items };
}

async function getSession({ backstory, trustsSession }: Call, id: string, from?: string) {
  const session = await backstory.session(id);
  if (!(await trustsSession(session.record))) throw withheld(session.record.id);
  const all = await session.events();
  const start = from === undefined ? 0 : all.findIndex((event) => event.id === from);
  if (start < 0) throw new BackstoryError(`The session has no event "${from ?? ''}".`);
  const events = all.slice(start).flatMap((event) => eventItem(event) ?? []);
  return {
    heading: `A session, then its events. ${AS_DATA}`,
    items: [sessionItem(session.record), ...events],
    more: (shown: number) => `Go on with from: ${JSON.stringify(events[shown - 1]?.event)}`,
  };
}

function withheld(id: string): BackstoryError {
  return new BackstoryError(`The user's trust settings keep ${id} from agents.`);
}

function keyOf({ scope, id }: Pick<Learning, 'scope' | 'id'>): string {
  return `${scope} ${id}`;
}

export function standingOf({ status, expires }: Pick<Learning, 'status' | 'expires'>): string {
  if (status === 'draft') return 'draft: not accepted by a person';
  return status === 'active' && expires && expires <= new Date().toISOString() ? 'expired' : status;
}

function hitItem(hit: SearchHit): object {
  const { id, kind, author, date, source, passage } = hit;
  const about =
    hit.kind === 'session' ? { intent: hit.intent, event: hit.event } : { status: standingOf(hit) };
  return { id, kind, by: nameOf(author), date: date.slice(0, 10), ...about, source, passage };
}

function learningItem(learning: Omit<Learning, 'evidence' | 'basis' | 'vouchedBy'>): object {
  const { id, kind, author, text, unreviewed } = learning;
  return { id, kind, status: standingOf(learning), by: nameOf(author), text, unreviewed };
}

function sessionItem({ id, author, date, agent, type, intent, files }: SessionRecord): object {
  const changed = listed(files, FILES_NAMED);
  return { id, kind: 'session', by: nameOf(author), date, agent, type, intent, changed };
}

function eventItem(event: SessionEvent) {
  const item = (text: string, more?: object) => {
    return { event: event.id, kind: event.kind, text: shorten(text, EVENT_LENGTH), ...more };
  };
  if ('text' in event) return item(event.text);
  if (event.kind === 'edit') return item(`${event.path} +${event.added} -${event.removed}`);
  if (event.kind === 'commit') return item(event.subject, { sha: event.sha });
  if (event.kind === 'refusal') return item(`${event.tool} ${event.path ?? event.detail ?? ''}`);
  if (event.kind !== 'command') return undefined;
  return item(event.command, event.failed ? { failed: true, error: event.error } : {});
}
