import { rmSync } from 'node:fs';
import { opensSitting } from '../agents/hook-protocol.js';
import { captureIsOff, recallIsOff } from '../config/environment.js';
import { mayHaveMemory, mayHaveSessions, recallStamp, tablePath } from '../memory/recall/stamp.js';
import { RecallTable } from '../memory/recall/table.js';
import { slowWork } from './bundles.js';
import { greeting, isGreetingDue } from './greeting.js';
import { enforceGuards } from './guards.js';
import { nudge } from './nudge.js';
import { joined, type Recalled, type Situation } from './situation.js';
import { Teller } from './teller.js';

/** What Backstory has to say at this moment. It calls no language model. */
export async function recall(situation: Situation): Promise<Recalled | undefined> {
  const isDue = isGreetingDue(situation);
  const recalled = recallIsOff() ? undefined : await fromMemory(situation);
  return isDue ? joined(await greeting(situation), recalled) : recalled;
}

async function fromMemory(situation: Situation): Promise<Recalled | undefined> {
  // Without recording and without memory there is nothing to say, and nothing may be written.
  const { checkout, moment } = situation;
  const mayPoint = moment.kind === 'prompt' && mayHaveSessions(checkout);
  if (captureIsOff() && !mayPoint && !(await mayHaveNotes(situation))) return undefined;
  try {
    return await answer(situation);
  } catch {
    // The table may be damaged, and a guard must not be lost to that.
    rmSync(tablePath(situation.checkout), { force: true });
    return answer(situation);
  }
}

/** Undefined after a call where there is no memory, since even an empty table takes time to build. */
async function currentTable(situation: Situation): Promise<RecallTable | undefined> {
  const { checkout } = situation;
  const stamp = recallStamp(checkout);
  const saved = RecallTable.open(tablePath(checkout));
  if (saved?.stamp === stamp) return saved;
  if (!saved?.about.notes && !(await mayHaveNotes(situation))) {
    if (situation.moment.kind === 'after-tool') return undefined;
    const empty = RecallTable.of(stamp, []);
    return looksForPins(situation) ? empty.save(tablePath(checkout)) : empty;
  }
  // While the configuration is broken, the rules as they last stood are better than none.
  return (await slowWork()).buildRecallTable(checkout.workTree).catch((error: unknown) => {
    if (saved) return saved;
    throw error;
  });
}

async function mayHaveNotes(situation: Situation): Promise<boolean> {
  const { checkout } = situation;
  if (mayHaveMemory(checkout)) return true;
  return looksForPins(situation) && (await slowWork()).hasPinnedRules(checkout.workTree);
}

/** Only git can tell of pinned rules, so a hook waits for that only where they are given or enforced. */
function looksForPins({ moment }: Situation): boolean {
  return moment.kind === 'start' || moment.kind === 'before-tool' || opensSitting(moment);
}

async function answer(situation: Situation): Promise<Recalled | undefined> {
  const table = await currentTable(situation);
  if (!table) return undefined;
  const { moment } = situation;
  const teller = new Teller(situation, table);
  if (moment.kind === 'start') return teller.atStart(moment.isFresh);
  if (moment.kind === 'prompt') {
    const opening = moment.mayOpen ? await teller.atStart(false) : undefined;
    const related = joined(opening, await teller.atPrompt(moment.text));
    return joined(joined(related, await nudge(situation, table, teller.told)), teller.ofSaved());
  }
  if (moment.kind === 'before-tool') {
    const verdict = await enforceGuards(situation, moment, table);
    if (verdict && 'denial' in verdict.answer) return verdict;
    const lessons = await teller.beforeCall(moment);
    if (moment.warnsLater || (lessons && 'denial' in lessons.answer)) return lessons;
    return joined(joined(verdict, lessons), await nudge(situation, table, teller.told));
  }
  if (moment.maySave) return teller.ofSaved();
  const verdict = moment.did && (await enforceGuards(situation, moment.did, table));
  const warning = verdict && 'context' in verdict.answer ? verdict : undefined;
  return joined(warning, await teller.afterCall(moment));
}
