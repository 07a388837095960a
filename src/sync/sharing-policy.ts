import { distinct } from '../base/groups.js';
import { authorOf } from '../config/config.js';
import { privateSessions, syncedRemotes, type Consent } from '../config/remotes.js';
import { isSlug, sessionSlug } from '../events/session-key.js';
import type { GitConfig, Repository } from '../git/repository.js';
import { cleanedStarts } from '../store/cleaned-starts.js';
import { eventsAtTip, mayBeForks, sharesEvents } from '../store/forks.js';
import type { Reconciled } from '../store/index/reconcile.js';
import type { SessionRecord } from '../store/index/record.js';
import { ownSessionTest } from '../store/ownership.js';
import type { PushedCode } from './pushed-code.js';
import { remoteTips } from './remote-tips.js';

export type Withheld = 'private' | 'before-consent' | 'not-yours' | 'not-pushed';

/** A remote that the user shares with. */
export interface Audience {
  name: string;
  consent: Consent;
}

/** Decides which of this clone's sessions may leave it. */
export class SharingPolicy {
  private readonly isOwn: (record: SessionRecord) => boolean;
  private readonly privateSlugs: ReadonlySet<string>;
  private firstStarts: ReadonlyMap<string, string> | undefined;
  private readonly pushedCode = new Map<string, Promise<PushedCode>>();
  private readonly remoteTips = new Map<string, ReturnType<typeof remoteTips>>();
  private privateRecords: Promise<SessionRecord[]> | undefined;

  constructor(
    private readonly repository: Repository,
    private readonly git: GitConfig,
    private readonly store: Reconciled,
    /** Commits that count as pushed, beyond what git last saw of a remote. */
    private readonly alsoPushed: readonly string[] = [],
  ) {
    this.isOwn = ownSessionTest(repository, authorOf(git));
    this.privateSlugs = privateSessions(git);
  }

  /** Undefined when the session may go to that remote. */
  async whyWithheld(
    record: SessionRecord,
    { name, consent }: Audience,
  ): Promise<Withheld | undefined> {
    if (!this.isOwn(record)) return 'not-yours';
    if (await this.isPrivate(record)) return 'private';
    const slug = sessionSlug(record);
    this.firstStarts ??= cleanedStarts(this.repository);
    const start = this.firstStarts.get(slug) ?? record.date;
    if (start < consent.since || consent.except.includes(slug)) return 'before-consent';
    if (!consent.pushedOnly || (await this.tipsOn(name, record)).length > 0) return undefined;
    return (await (await this.codeOn(name)).holdsWorkOf(record)) ? undefined : 'not-pushed';
  }

  /** False while the user shares nowhere, since no session is then withheld more than another. */
  async isKeptFromAll(record: SessionRecord): Promise<boolean> {
    const audiences = syncedRemotes(this.git).flatMap(({ name, consent }) =>
      consent ? { name, consent } : [],
    );
    const reasons = await Promise.all(audiences.map((each) => this.whyWithheld(record, each)));
    return (
      reasons.length > 0 && reasons.every((why) => why === 'before-consent' || why === 'not-pushed')
    );
  }

  /** The versions of a session that a remote is known to hold. */
  async tipsOn(remote: string, record: SessionRecord): Promise<string[]> {
    let tips = this.remoteTips.get(remote);
    if (!tips)
      this.remoteTips.set(remote, (tips = remoteTips(this.repository, this.store.held, remote)));
    return (await tips)(record);
  }

  /** Keeps what was found about sessions that wait for their code. */
  async save(): Promise<void> {
    for (const code of this.pushedCode.values()) (await code).save();
  }

  private codeOn(name: string): Promise<PushedCode> {
    const { repository, git, store, alsoPushed } = this;
    const ownSessions = async () => {
      const slugs = [...store.held.refs.own.sessions.keys()];
      return distinct(await Promise.all(slugs.map((slug) => this.recordOf(slug))));
    };
    const open = async () => {
      const { codeOn, PushedCode } = await import('./pushed-code.js');
      const code = await codeOn(repository, git, name, alsoPushed);
      return new PushedCode({ repository, git, ownSessions }, code);
    };
    const code = this.pushedCode.get(name) ?? open();
    this.pushedCode.set(name, code);
    return code;
  }

  /** A fork or a continuation holds its parent's words, so it is as private as its parent. */
  async isPrivate(record: SessionRecord, asked = new Set<string>()): Promise<boolean> {
    if (this.privateSlugs.size === 0) return false;
    if (this.privateSlugs.has(sessionSlug(record))) return true;
    asked.add(sessionSlug(record));
    for (const slug of (record.continues ?? []).map((name) => name.replace('/', '.'))) {
      if (this.privateSlugs.has(slug)) return true;
      const parent = isSlug(slug) && !asked.has(slug) && (await this.recordOf(slug));
      if (parent && (await this.isPrivate(parent, asked))) return true;
    }
    this.privateRecords ??= Promise.all(
      [...this.privateSlugs].map((slug) => this.recordOf(slug)),
    ).then(distinct);
    for (const other of await this.privateRecords) {
      if (!mayBeForks(record, other)) continue;
      const { objects } = this.repository;
      const events = await eventsAtTip(objects, record);
      if (sharesEvents(events, await eventsAtTip(objects, other))) return true;
    }
    return false;
  }

  async recordOf(slug: string): Promise<SessionRecord | undefined> {
    const { unwritten, index } = this.store;
    return unwritten.has(slug) ? unwritten.get(slug) : index.recordOfSlug(slug);
  }
}
