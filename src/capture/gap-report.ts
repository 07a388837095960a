import { countOf, sumOfGaps, type Gap, type GapCounts } from '../events/gaps.js';
import { sessionSlug, type SessionKey } from '../events/session-key.js';

export type SessionGaps = SessionKey & GapCounts;

/** The gaps that an import came across, each once however many copies of a session it read. */
export class GapReport {
  private readonly sessions = new Map<string, { key: SessionKey; gaps: Map<string, Gap> }>();

  add(key: SessionKey, id: string, gap: Gap): void {
    const session = this.sessions.get(sessionSlug(key)) ?? { key, gaps: new Map<string, Gap>() };
    session.gaps.set(id, gap);
    this.sessions.set(sessionSlug(key), session);
  }

  bySession(): SessionGaps[] {
    return [...this.sessions.values()].map(({ key, gaps }) => ({
      ...key,
      ...sumOfGaps([...gaps.values()].map(countOf)),
    }));
  }
}
