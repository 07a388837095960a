import { counted, listed } from '../../base/text.js';
import { ignoredGuards } from '../../memory/guards/breadth.js';
import { staleLearnings } from '../../memory/staleness.js';
import { isInForce } from '../../store/memory/learning.js';
import { ok, warn, type Diagnostic } from '../runner.js';
import type { Inspection } from './inspection.js';

const IDS_NAMED = 3;

export async function checkMemory({
  repository,
  ...inspection
}: Inspection): Promise<Diagnostic[]> {
  const all = await (await inspection.learnings()).all();
  const drafts = all.filter(({ status }) => status === 'draft');
  const active = all.filter((learning) => isInForce(learning));
  const stale = [...(await staleLearnings(repository, active)).keys()];

  const findings = ignoredGuards(active).map(({ message, fix }) => warn(message, fix));
  if (drafts.length > 0) {
    findings.push(
      warn(
        `Waiting for a decision: ${counted(drafts.length, 'draft')}.`,
        'Run: backstory learn review',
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
