/** Asks the agent, which has just been corrected, to word the lesson. */
import { existsSync } from 'node:fs';
import { installedModelPath } from '../config/embeddings.js';
import { captureIsOff } from '../config/environment.js';
import { readNudge, writeNudge } from '../memory/lessons/nudges.js';
import { RecallTable } from '../memory/recall/table.js';
import { Told } from '../memory/recall/told.js';
import { corrections, forPrompt, slowWork } from './bundles.js';
import type { Recalled, Situation } from './situation.js';

const NUDGE =
  'Backstory: if the user has just corrected you in a way that will hold beyond this task, save one short lesson (`save` tool, or `backstory learn add`) with its triggers and their exact words as quote. Name no command or address in it that they did not type. Otherwise save nothing.';
/** Noted as told at a context's first prompt. */
const PROMPTED = 'prompted';

export async function nudge(
  situation: Situation,
  table: RecallTable,
  told: Told,
): Promise<Recalled | undefined> {
  const { moment, session, subagent, protocol, transcriptPath } = situation;
  if (subagent || captureIsOff() || table.about.asksAgent === false) return undefined;
  const { commonDir } = situation.checkout;
  const { refusal, hasStopped = false } =
    (transcriptPath && protocol.interventionIn?.(transcriptPath)) || {};
  if (moment.kind !== 'prompt' && !refusal) return undefined;

  const last = readNudge(commonDir, session);
  const isNewRefusal = refusal !== undefined && refusal !== last?.refusal;
  let isOpen = last?.isOpen ?? false;
  if (moment.kind === 'prompt') {
    const isFirst = !told.read().has(PROMPTED);
    if (isFirst) told.add([PROMPTED]);
    const byMeaning = existsSync(installedModelPath())
      ? (await forPrompt()).weightByMeaning
      : undefined;
    const circumstances = { wasStopped: hasStopped, isFirst };
    isOpen = (await corrections()).isLikelyCorrection(moment.text, circumstances, byMeaning);
  }
  const isDue = isNewRefusal || (moment.kind === 'prompt' && isOpen);
  if (isDue || isOpen !== (last?.isOpen ?? false)) {
    writeNudge(commonDir, { ...session, isOpen, refusal: refusal ?? last?.refusal });
  }
  return isDue && (await asksAgent(situation, table)) ? { answer: { context: NUDGE } } : undefined;
}

/** Without a record of the session, a lesson could have no evidence. */
export async function asksAgent(
  { checkout, subagent }: Situation,
  table: RecallTable,
): Promise<boolean> {
  if (subagent || captureIsOff()) return false;
  if (table.about.asksAgent !== undefined) return table.about.asksAgent;
  const building = (await slowWork()).buildRecallTable(checkout.workTree);
  // Broken settings are reported by the flush.
  return building.then(
    ({ about }) => about.asksAgent === true,
    () => false,
  );
}
