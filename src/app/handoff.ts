import { syncedRemotes } from '../config/remotes.js';
import { BackstoryError } from '../git/errors.js';
import { briefOf, type HandoffFacts } from '../insight/handoff/brief.js';
import { workOf } from '../insight/handoff/checkout.js';
import { testsOf } from '../insight/handoff/checks.js';
import { conversationOf } from '../insight/handoff/conversation.js';
import { byTime, type SessionEvent } from '../model/events.js';
import { sessionsContinuedIn } from '../model/handoff-frame.js';
import { summarizeEvents } from '../model/summary/from-events.js';
import type { SessionRecord } from '../store/index/record.js';
import type { SyncOptions } from '../sync/round.js';
import { nativeResumeOf, type AgentCommand } from './agent-commands.js';
import type { Backstory } from './backstory.js';
import { sessionsNamed } from './handoff-target.js';
import { OwnSessions } from './own-sessions.js';
import { sessionTrust } from './session-trust.js';
import type { Session } from './session.js';
import { syncEach } from './sync.js';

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
  backstory: Backstory,
  name: string,
  options: HandoffOptions = {},
): Promise<Handoff> {
  if (options.fetch !== false) await fetchTrusted(backstory, options);
  const memory = await backstory.memory();
  const trusts = await sessionTrust(backstory, memory.learnings.context);
  const [session, ...others] = await sessionsNamed(backstory, name, trusts);
  const { id, agent, author, end } = session.record;

  const earlier = await sessionsBefore(backstory, session, trusts);
  const events = await eventsOf([...earlier, session]);
  const summary = summarizeEvents({ id, agent, author }, events);
  const { branch, intent } = summary.session;
  const facts: HandoffFacts = {
    ...{ id, agent, author, branch, end, intent },
    continues: earlier.map(({ record }) => ({ agent: record.agent, id: record.id })),
    ...conversationOf(events),
    ...(await workOf(backstory.repository, summary, events)),
    tests: testsOf(summary, events),
    openWork: branch ? await memory.ledger.openLines(branch, { onlyHere: true }) : [],
  };
  // The topic is stored with the next session, which may be shared although this one is not.
  const { policy } = await OwnSessions.open(backstory.repository, memory.learnings.context.git);
  const isWithheld = await policy.isBeforeAnyConsent(session.record);
  return {
    ...facts,
    brief: briefOf(isWithheld ? { ...facts, intent: WITHHELD_TOPIC } : facts),
    trusted: await trusts(session.record),
    native: nativeResumeOf(session.record) ?? null,
    others: others.map(({ record: { id, agent, intent, end } }) => ({ id, agent, intent, end })),
  };
}

async function fetchTrusted(backstory: Backstory, { interactive, onProgress }: HandoffOptions) {
  const { repository } = backstory;
  const trusted = syncedRemotes(await repository.config()).filter((remote) => remote.trusted);
  const fetching = { interactive, onProgress, fetchOnly: true, onDemand: true };
  const { remotes } = await syncEach(repository, trusted, fetching);
  backstory.warn(...remotes.flatMap(({ problem }) => problem ?? []));
}

/** Oldest first. One that is deleted, private or not trusted is left out. */
async function sessionsBefore(
  backstory: Backstory,
  latest: Session,
  trusts: (record: SessionRecord) => Promise<boolean>,
): Promise<Session[]> {
  const chain = [latest];
  // The list grows as it is walked.
  for (const session of chain) {
    const prompts = (await session.events()).filter((event) => event.kind === 'prompt');
    for (const name of prompts.flatMap(({ text }) => sessionsContinuedIn(text))) {
      const found = await backstory.session(name).catch((error: unknown) => {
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
  return (await Promise.all(sessions.map((session) => session.events()))).flat().sort(byTime);
}
