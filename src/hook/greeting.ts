/** The one line by which a person sees, in their agent, that Backstory works. */
import { opensSitting } from '../agents/hook-protocol.js';
import { ITEM_ID } from '../analysis/drafts/item-id.js';
import { counted } from '../base/text.js';
import { captureIsOff } from '../config/environment.js';
import { Told } from '../memory/recall/told.js';
import { slowWork } from './bundles.js';
import type { Recalled, Situation } from './situation.js';

/** Noted as told, for an agent whose every prompt may be its first. */
const GREETED = 'greeted';

export function isGreetingDue(situation: Situation): boolean {
  const { moment, protocol, subagent } = situation;
  if (!protocol.showsNotices || subagent || captureIsOff() || !opensSitting(moment)) return false;
  return moment.kind === 'start' || !toldOf(situation).read().has(GREETED);
}

/** Comes after recall, whose notes it counts. */
export async function greeting(situation: Situation): Promise<Recalled | undefined> {
  const { checkout, session } = situation;
  const told = toldOf(situation);
  const notes = [...told.read()].filter((mark) => ITEM_ID.test(mark)).length;
  told.add([GREETED]);
  const whereItGoes = await (await slowWork()).whereSessionGoes(checkout.workTree, session);
  if (whereItGoes === undefined) return undefined;
  const given = notes === 0 ? 'No team notes' : counted(notes, 'team note');
  const notice = `Backstory is recording. ${whereItGoes} ${given} given.`;
  return { answer: { context: '', notice } };
}

function toldOf({ checkout, session }: Situation): Told {
  return new Told(checkout.commonDir, session, undefined);
}
