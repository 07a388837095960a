import { counted, listed } from '../../base/text.js';
import { reviewCommand, waitingAmong } from '../../memory/draft-queue.js';
import { ignoredGuards } from '../../memory/guards/breadth.js';
import { buildTable } from '../../memory/recall/build.js';
import { startOf } from '../../memory/recall/start.js';
import { staleLearnings } from '../../memory/staleness.js';
import { isInForce } from '../../store/memory/learning.js';
import { type Diagnostic, ok, warn } from '../runner.js';
import type { Inspection } from './inspection.js';

const IDS_NAMED = 3;

export async function checkMemory({
  repository,
  ...inspection
}: Inspection): Promise<Diagnostic[]> {
  const learnings = await inspection.learnings();
  const all = await learnings.all();
  const drafts = waitingAmong(all);
  const active = all.filter((learning) => isInForce(learning));
  const stale = [...(await staleLearnings(repository, active)).keys()];

  const findings = ignoredGuards(active).map(({ message, fix }) => warn(message, fix));
  const { budget } = learnings.context.config.memory;
  const table = await buildTable(learnings);
  const { leftOut } = startOf(table, { asks: table.about.asksAgent === true });
  if (leftOut.length > 0) {
    findings.push(
      warn(
        `${counted(leftOut.length, 'rule')} will not fit the ${budget} characters of a session's start: ${listed(leftOut, IDS_NAMED)}.`,
        'Raise memory.budget, or give some rules --paths, or make them --kind memory, which comes when it is called for.',
      ),
    );
  }
  if (drafts.length > 0) {
    findings.push(
      warn(
        `Waiting for a decision: ${counted(drafts.length, 'draft')}.`,
        `Run: ${reviewCommand(drafts)}`,
      ),
    );
  }
  if (stale.length > 0) {
    findings.push(
      warn(
        `About files that are gone or rewritten: ${listed(stale, IDS_NAMED)}.`,
        'Edit or retire each. See: backstory learn list --stale',
      ),
    );
  }
  return findings.length > 0
    ? findings
    : [ok(`${counted(active.length, 'active learning')}, and no drafts.`)];
}
