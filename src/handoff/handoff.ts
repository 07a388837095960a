import { summarizeEvents } from '../analysis/summary/summarize.js';
import { BackstoryError } from '../base/errors.js';
import { sessionsContinuedIn } from '../events/handoff-frame.js';
import { standing } from '../events/rewinds.js';
import { byTime, type SessionEvent } from '../events/schema.js';
import { Memory } from '../memory/memory.js';
import type { Clone } from '../reading/clone.js';
import type { Session } from '../reading/session.js';
import type { SessionRecord } from '../store/index/record.js';
import { trustedRemotes } from '../store/trust.js';
import { OwnSessions } from '../sync/own-sessions.js';
import type { SyncOptions } from '../sync/round.js';
import { syncEach } from '../sync/sync-remotes.js';
import { nativeResumeOf, type AgentCommand } from './agent-commands.js';
import { briefOf, type HandoffFacts } from './brief.js';
import { workOf } from './checkout.js';
import { testsOf } from './checks.js';
import { conversationOf } from './conversation.js';
import { sessionsNamed } from './target.js';

export interface HandoffOptions extends Pick<SyncOptions, 'interactive' | 'onProgress'> {
  /** Unless false, the trusted remotes are fetched first. */
  fetch?: boolean;
}

export interface Handoff extends HandoffFacts {
  /** The facts as a first prompt for any agent. */
  brief: string;
  /** False when `memory.trust` leaves its author out, or it came from a remote that is not trusted. */
  trusted: boolean;
  /** The agent's own way to reopen it, where its transcript is still on this machine. */
  native: AgentCommand | null;
  /** For a branch, its other recent sessions, the latest first. */
  others: Pick<SessionRecord, 'id' | 'agent' | 'intent' | 'end'>[];
}

const EARLIER_SESSIONS = 5;
const WITHHELD_TOPIC = 'Carry on an earlier session';

/** All that another agent needs to carry on a session, or the latest session on a branch. */
export async function handoff(
  clone: Clone,
  name: string,
  options: HandoffOptions = {},
): Promise<Handoff> {
  if (options.fetch !== false) await fetchTrusted(clone, options);
  const memory = await Memory.open(clone);
  const trusts = await memory.learnings.context.trust.ofSessions(clone);
  const [session, ...others] = await sessionsNamed(clone, name, trusts);
  const { id, agent, author, end } = session.record;

  const earlier = await sessionsBefore(clone, session, trusts);
  const events = await eventsOf([...earlier, session]);
  const summary = summarizeEvents({ id, agent, author }, events);
  const { branch, intent } = summary.session;
  const facts: HandoffFacts = {
    ...{ id, agent, author, branch, end, intent },
    continues: earlier.map(({ record }) => ({ agent: record.agent, id: record.id })),
    ...conversationOf(events),
    ...(await workOf(clone.repository, summary, events)),
    tests: testsOf(events),
    openWork: branch ? await memory.ledger.openLines(branch, { onlyHere: true }) : [],
  };
  // The topic is stored with the next session, which may be shared although this one is not.
  const { policy } = await OwnSessions.open(clone.repository, memory.learnings.context.git);
  const isWithheld = await policy.isKeptFromAll(session.record);
  return {
    ...facts,
    brief: briefOf(isWithheld ? { ...facts, intent: WITHHELD_TOPIC } : facts),
    trusted: await trusts(session.record),
    native: nativeResumeOf(session.record) ?? null,
    others: others.map(({ record: { id, agent, intent, end } }) => ({ id, agent, intent, end })),
  };
}

async function fetchTrusted(clone: Clone, { interactive, onProgress }: HandoffOptions) {
  const { repository } = clone;
  const trusted = trustedRemotes(await repository.config());
  const fetching = { interactive, onProgress, fetchOnly: true, onDemand: true };
  const { remotes } = await syncEach(repository, trusted, fetching);
  clone.warn(...remotes.flatMap(({ problem }) => problem ?? []));
}

/** Oldest first. One that is deleted, private or not trusted is left out. */
async function sessionsBefore(
  clone: Clone,
  latest: Session,
  trusts: (record: SessionRecord) => Promise<boolean>,
): Promise<Session[]> {
  const chain = [latest];
  // The list grows as it is walked.
  for (const session of chain) {
    const prompts = (await session.events()).filter((event) => event.kind === 'prompt');
    for (const name of prompts.flatMap(({ text }) => sessionsContinuedIn(text))) {
      const found = await clone.session(name).catch((error: unknown) => {
        if (!(error instanceof BackstoryError)) throw error;
      });
      if (!found || chain.some(({ record }) => record.id === found.record.id)) continue;
      const isUsable = (await trusts(found.record)) && (await found.eventsIfReadable());
      if (isUsable && chain.length <= EARLIER_SESSIONS) chain.push(found);
    }
  }
  return chain.slice(1).reverse();
}

async function eventsOf(sessions: readonly Session[]): Promise<SessionEvent[]> {
  const events = await Promise.all(sessions.map((session) => session.events()));
  return standing(events.flat()).sort(byTime);
}
