import { readConfigFiles } from '../../git/config-files.js';
import { isInForce } from '../../store/memory/learning.js';
import type { Learnings } from '../learnings.js';
import { readUsage } from '../usage.js';
import { compileTable } from './compile.js';
import { recallStamp, tablePath } from './stamp.js';
import type { RecallTable } from './table.js';

/** Builds and saves the table that hooks read. Only what a person made active gets into it. */
export async function buildTable(learnings: Learnings): Promise<RecallTable> {
  const { context } = learnings;
  await readConfigFiles(context.repository);
  // Taken before reading, so that a change meanwhile leaves the table out of date, and never wrong.
  const stamp = recallStamp(context.repository);
  const [project, global] = [await learnings.inTier('project'), await learnings.inTier('global')];
  // The project has the last word on a learning that both tiers have.
  const decided = new Set(
    project
      .filter((each) => each.status !== 'draft' && context.trust.ofLearning(each))
      .map(({ id }) => id),
  );
  const recalled = [
    ...project.filter((each) => context.trust.ofLearning(each)),
    ...global.filter(({ id }) => !decided.has(id)),
  ];
  const sources = {
    learnings: recalled.filter((each) => isInForce(each)),
    usage: readUsage(context.repository),
    budget: context.config.memory.budget,
    embeddings: context.config.embeddings,
  };
  return compileTable(stamp, sources).save(tablePath(context.repository));
}
