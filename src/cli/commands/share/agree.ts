import type { Backstory } from '../../../api/backstory.js';
import { counted } from '../../../base/text.js';
import { planLines } from '../../../render/share.js';
import type { ShareOptions } from '../../../sync/share.js';
import { confirm } from '../../questions.js';

export interface Conversation {
  tell: (lines: readonly string[]) => void;
  asks: boolean;
  /** A first consent is then for pushed work only, unless the options say otherwise. */
  offersPushedOnly: boolean;
}

/** Shows what sharing would publish, and asks. Returns what was agreed to, if anything was. */
export async function agreeToShare(
  backstory: Backstory,
  target: string,
  options: ShareOptions,
  { tell, asks, offersPushedOnly }: Conversation,
): Promise<ShareOptions | undefined> {
  const { canWaitForCode } = await import('../../../sync/share.js');
  const isOffered =
    offersPushedOnly && (await canWaitForCode(backstory.repository, target, options));
  const pushedOnly = options.pushedOnly ?? (isOffered || undefined);
  const plan = await backstory.planShare(target, { ...options, pushedOnly });
  tell(planLines(plan));
  if (!asks) return { ...options, pushedOnly };

  if (!(await confirm('Share your sessions there from now on?'))) return undefined;
  const earlier = counted(plan.existing, 'earlier session');
  const question = `Also publish your ${earlier}${plan.waitsForCodeOn ? ', where their code is pushed' : ''}?`;
  const existing = options.existing === true || (plan.existing > 0 && (await confirm(question)));
  return { ...options, pushedOnly, existing };
}
