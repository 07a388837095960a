/** What a session is told at its start, beside the rules. */
import { setTimeout as sleep } from 'node:timers/promises';
import { reviewNotes } from '../../analysis/summary/review-notes.js';
import { nameOf } from '../../base/identity.js';
import { abbreviated, listed, oneLine } from '../../base/text.js';
import type { SessionKey } from '../../events/session-key.js';
import { readHead } from '../../git/history.js';
import type { Clone } from '../../reading/clone.js';
import { recordFilter } from '../../reading/filters.js';
import { Memory } from '../memory.js';
import { prepareSubjects } from './build-subjects.js';
import { filesOnBranch } from './on-branch.js';

export interface Section {
  title: string;
  lines: string[];
}

/** An agent waits for its hooks. */
const OPENING_DEADLINE_MS = 3000;
const BRANCH_REMEMBERED_FOR = '30 days';
const SESSIONS_CONSIDERED = 5;
const LINE_LENGTH = 160;

/** Open work, and where this branch was left. Whatever is not ready in time is left out. */
export async function openingSections(
  opening: Promise<Clone>,
  session: SessionKey,
): Promise<Section[]> {
  const sections: Section[] = [];
  const gather = async () => {
    const clone = await opening;
    const memory = await Memory.asStored(clone);
    const { branch } = await readHead(clone.repository.requireWorkTree());
    sections.push({ title: 'Open work:', lines: await memory.ledger.openLines(branch) });
    if (branch) sections.push(...(await whereBranchWasLeft(clone, memory, branch, session)));
    await prepareSubjects(clone);
  };
  await Promise.race([
    gather().catch(() => undefined),
    sleep(OPENING_DEADLINE_MS, undefined, { ref: false }),
  ]);
  return [...sections];
}

/** Facts from the last session's summary, and none of the agent's own words. */
async function whereBranchWasLeft(
  clone: Clone,
  memory: Memory,
  branch: string,
  current: SessionKey,
) {
  const trusts = await memory.learnings.context.trust.ofSessions(clone);
  const catalog = await clone.heldCatalog();
  const filter = { branch, since: BRANCH_REMEMBERED_FOR, recent: SESSIONS_CONSIDERED };
  const recent = await catalog.query({ ...(await recordFilter(filter)), rejudges: 0 });

  for (const record of recent.sort((a, b) => (a.end < b.end ? 1 : -1))) {
    if (record.id === current.id || !(await trusts(record))) continue;
    const session = await catalog.supply.open(record);
    const files = filesOnBranch(clone.repository.requireWorkTree(), record, await session.events());
    if (!files) continue;
    const isWhole = files.length === record.files.length;
    const lines = [
      `Session ${abbreviated(record.id)} by ${nameOf(record.author)}, ${record.end.slice(0, 10)}: ${record.intent}`,
      ...(files.length > 0 ? [`It changed ${listed(files, 4)}.`] : []),
      ...(isWhole ? reviewNotes(await session.summary()) : []).slice(0, 1).map(({ text }) => text),
    ];
    return [
      {
        title: `Where ${oneLine(branch, 60)} was left:`,
        lines: lines.map((line) => oneLine(line, LINE_LENGTH)),
      },
    ];
  }
  return [];
}
