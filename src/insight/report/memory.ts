/** What a report tells of the team's learnings, drafts and work. */
import { distinct } from '../../base/groups.js';
import { oneLine } from '../../base/text.js';
import { groupDrafts, waitingAmong, type DraftGroup } from '../../memory/draft-queue.js';
import { Memory } from '../../memory/memory.js';
import type { Clone } from '../../reading/clone.js';
import type { SessionFilter } from '../../reading/filters.js';
import { queryProjects, type ProjectSession } from '../../reading/projects.js';
import type { Learning } from '../../store/memory/learning.js';
import type { WorkItem } from '../../store/memory/work.js';
import { drift, type Drift } from '../drift/drift.js';
import type { TeamReport, WaitingDrafts } from './data.js';
import { knownMistakes, type KnownMistake } from './failures.js';

const MOST_ITEMS = 150;
const MOST_DRAFTS = 30;
const ITEM_LENGTH = 400;

/** With `hidden`, it leaves out the user's own tier, and all that came from those sessions. */
export async function memoryOf(
  projects: readonly Clone[],
  filter: SessionFilter,
  hidden: ReadonlySet<string> | undefined,
): Promise<Pick<TeamReport, 'drift' | 'waiting' | 'work'> & { mistakes: KnownMistake[] }> {
  const isShown = ({ scope, evidence }: Learning) =>
    !hidden || (scope === 'project' && !evidence.some(({ session }) => hidden.has(session)));
  const withheld = new Set<string>();
  const mistakes: KnownMistake[] = [];
  const queue: DraftGroup[] = [];
  const work: WorkItem[] = [];
  for (const clone of projects) {
    const { learnings, ledger } = await Memory.open(clone);
    for (const each of await learnings.inTier('project')) if (!isShown(each)) withheld.add(each.id);
    const shown = (await learnings.all()).filter(isShown);
    mistakes.push(...(await knownMistakes(clone, shown)));
    queue.push(...groupDrafts(waitingAmong(shown.filter(({ scope }) => scope === 'project'))));
    work.push(...(await ledger.list()));
  }
  return {
    mistakes,
    drift: shownDrift(await drift(projects, filter, { withDrafts: false }), hidden, withheld),
    waiting: waitingOf(queue, await queryProjects(projects)),
    // What an agent added may come from a private session, and is not the team's work yet.
    work: work
      .filter(({ accepted }) => accepted)
      .slice(0, MOST_ITEMS)
      .map((item) => ({ ...item, text: oneLine(item.text, ITEM_LENGTH) })),
  };
}

function shownDrift(
  { sessions, learnings }: Drift,
  hidden: ReadonlySet<string> | undefined,
  withheld: ReadonlySet<string>,
): Drift {
  const shown = learnings
    .filter(({ id, scope }) => !hidden || (scope === 'project' && !withheld.has(id)))
    .slice(0, MOST_ITEMS)
    .map((each) => ({
      ...each,
      text: oneLine(each.text, ITEM_LENGTH),
      evidence: each.evidence.filter(({ session }) => !hidden?.has(session)).slice(0, 1),
    }));
  return { sessions, learnings: shown, drafts: [] };
}

function waitingOf(
  queue: readonly DraftGroup[],
  sessions: readonly ProjectSession[],
): WaitingDrafts {
  const worded = queue.map(({ lead }) => lead).filter(({ isRaw }) => !isRaw);
  const ids = new Set(sessions.map(({ record }) => record.id));
  // A session that is not named, or no longer here, may have been private.
  const isTraced = ({ evidence }: Learning) =>
    evidence.length > 0 && evidence.every(({ session }) => ids.has(session));
  const quotable = worded.filter((draft) => isTraced(draft) && !draft.onTrial);
  return {
    worded: worded.length,
    raw: queue.length - worded.length,
    others: quotable
      .filter(({ repeats }) => !repeats)
      .slice(0, MOST_DRAFTS)
      .map(({ id, text, evidence }) => ({
        id,
        text: oneLine(text, ITEM_LENGTH),
        sessions: distinct(evidence.map(({ session }) => session)),
      })),
  };
}
