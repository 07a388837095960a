import { readConfigFiles } from '../../git/config-files.js';
import { isInForce, type Learning } from '../../store/memory/learning.js';
import { MemoryContext } from '../context.js';
import { citesPrivate } from '../hidden.js';
import type { Learnings } from '../learnings.js';
import { CheckoutFiles } from '../staleness.js';
import { readUsage } from '../usage.js';
import { compileTable } from './compile.js';
import { isPlain } from './cue-rows.js';
import { recallStamp, tablePath } from './stamp.js';
import type { RecallTable } from './table.js';

/** Builds and saves the table that hooks read. Only what a person made active, or has on trial, is recalled. */
export async function buildTable(learnings: Learnings): Promise<RecallTable> {
  const { context } = learnings;
  await readConfigFiles(context.repository);
  // Taken before reading, so that a change meanwhile leaves the table out of date, and never wrong.
  const stamp = recallStamp(context.repository);
  const [project, global] = [await learnings.inTier('project'), await learnings.inTier('global')];
  const acting = await context.acting(project);
  // The project has the last word on a learning that both tiers have.
  const decided = new Set(acting.filter(({ status }) => status !== 'draft').map(({ id }) => id));
  const recalled = [...acting, ...global.filter(({ id }) => !decided.has(id))];
  const saved = project.filter(
    (each) =>
      each.status === 'draft' && each.origin !== 'fix' && context.project.isVouchedByUser(each),
  );
  const inForce = [
    ...recalled.filter((each) => isInForce(each)),
    ...(await onTrial(context, saved)),
  ];
  const sources = {
    learnings: inForce,
    saved,
    files: inForce.some(isPlain) ? (await CheckoutFiles.of(context.repository)).files : [],
    asksAgent: context.config.lessons.ask,
    quiet: context.config.quiet,
    usage: readUsage(context.repository),
    budget: context.config.memory.budget,
    embeddings: context.config.embeddings,
  };
  return compileTable(stamp, sources).save(tablePath(context.repository));
}

/** An agent repeats what it is told, so what came from a private session waits for a yes. */
async function onTrial(
  { config, repository }: MemoryContext,
  saved: readonly Learning[],
): Promise<Learning[]> {
  const tried: Learning[] = [];
  for (const draft of config.lessons.trial ? saved : []) {
    const isDue = draft.onTrial && isInForce({ ...draft, status: 'active' });
    if (isDue && !(await citesPrivate(repository, draft.evidence)))
      tried.push({ ...draft, guard: null, hold: false });
  }
  return tried;
}
