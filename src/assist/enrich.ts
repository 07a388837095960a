import type { Clone } from '../reading/clone.js';
import type { SessionRecord } from '../store/index/record.js';
import { requireRunner } from './choose-runner.js';
import { LESSONS_AT_MOST, citationOf, saveLessons, type ModelDraft } from './model-drafts.js';
import { enrichTask } from './tasks.js';

export interface EnrichRequest {
  /** What to write about the facts. */
  task: string;
  facts: unknown;
  via?: string;
  /** The sessions behind the facts, which drafts cite. By default, those whose ids the facts hold. */
  sessions?: readonly SessionRecord[];
  /** Every repository that the facts come from. With several, nothing is cached or drafted. */
  projects?: readonly Clone[];
}

export interface Enrichment {
  text: string;
  drafts: ModelDraft[];
}

/** A model's prose about a report. Its lessons are saved as drafts. */
export async function enrich(clone: Clone, request: EnrichRequest): Promise<Enrichment> {
  const { task, facts, via, projects = [clone] } = request;
  const runner = await requireRunner(projects, via);
  const { text, lessons } = await runner.run(enrichTask(task), facts);
  if (projects.length > 1 || lessons.length === 0) return { text, drafts: [] };

  const sessions = request.sessions ?? (await sessionsNamedIn(clone, facts));
  if (sessions.length === 0) {
    // With no source, nothing would keep a private session's lesson from being shared.
    clone.warn("The model's lessons were not saved, since they have no session to cite.");
    return { text, drafts: [] };
  }
  const evidence = sessions.map((record) => citationOf(record));
  const cited = lessons.slice(0, LESSONS_AT_MOST).map((lesson) => ({ text: lesson, evidence }));
  return { text, drafts: await saveLessons(clone, runner.via, cited, sessions) };
}

async function sessionsNamedIn(clone: Clone, facts: unknown): Promise<SessionRecord[]> {
  const json = JSON.stringify(facts ?? null);
  return (await clone.query()).filter(({ id }) => json.includes(JSON.stringify(id)));
}
