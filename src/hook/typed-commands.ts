/** What a person can tell Backstory by typing it as a prompt. */
import type { HookProtocol } from '../agents/hook-protocol.js';
import { messageOf } from '../base/errors.js';
import type { SessionKey } from '../events/session-key.js';
import { asksForPrivacy } from '../events/withheld.js';
import type { CheckoutLocation } from '../git/locate.js';
import { decisionIn } from '../memory/lessons/codes.js';
import { slowWork } from './bundles.js';

export interface Typed {
  text: string;
  event: string;
  session: SessionKey;
  checkout: CheckoutLocation;
  protocol: HookProtocol;
}

/** What the hook prints. Undefined for any other prompt. */
export async function answerTyped(prompt: Typed): Promise<string | undefined> {
  const { text, event, session, checkout, protocol } = prompt;
  if (asksForPrivacy(text)) {
    const outcome = await (
      await slowWork()
    )
      .makePrivate(checkout.workTree, session)
      .catch((error: unknown) => `This session is NOT private: ${messageOf(error)}`);
    const notice = `Backstory: ${outcome}`;
    const context = `That prompt was for Backstory. Do nothing but give the user its answer: ${outcome}`;
    return protocol.answerPrompt?.(notice) ?? protocol.replyWith(event, { context, notice });
  }

  const decision = decisionIn(checkout.commonDir, text);
  if (!decision || !protocol.answerPrompt) return undefined;
  const outcome = await (
    await slowWork()
  )
    .carryOut(checkout.workTree, decision)
    .catch((error: unknown) => `${decision.id} is as it was: ${messageOf(error)}`);
  return protocol.answerPrompt(`Backstory: ${outcome}`);
}
