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

export type Withheld = 'private' | 'before-consent' | 'not-yours';

/** Decides which of this clone's sessions may leave it. */
export class SharingPolicy {
  private readonly isOwn: (record: SessionRecord) => boolean;
  private readonly privateSlugs: ReadonlySet<string>;
  private firstStarts: ReadonlyMap<string, string> | undefined;
  private privateRecords: Promise<SessionRecord[]> | undefined;

  constructor(
    private readonly repository: Repository,
    private readonly git: GitConfig,
    private readonly store: Reconciled,
  ) {
    this.isOwn = ownSessionTest(repository, authorOf(git));
    this.privateSlugs = privateSessions(git);
  }

  /** Undefined when the session may go to the remote that has this consent. */
  async whyWithheld(record: SessionRecord, consent: Consent): Promise<Withheld | undefined> {
    if (!this.isOwn(record)) return 'not-yours';
    if (await this.isPrivate(record)) return 'private';
    const slug = sessionSlug(record);
    this.firstStarts ??= cleanedStarts(this.repository);
    const start = this.firstStarts.get(slug) ?? record.date;
    const isEarlier = start < consent.since || consent.except.includes(slug);
    return isEarlier ? 'before-consent' : undefined;
  }

  /** False while the user shares nowhere, since no session is then withheld more than another. */
  async isBeforeAnyConsent(record: SessionRecord): Promise<boolean> {
    const consents = distinct(syncedRemotes(this.git).map(({ consent }) => consent));
    const reasons = await Promise.all(consents.map((each) => this.whyWithheld(record, each)));
    return reasons.length > 0 && reasons.every((reason) => reason === 'before-consent');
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
