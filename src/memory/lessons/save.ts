import { Clone } from '../../reading/clone.js';
import type { Learning } from '../../store/memory/learning.js';
import { citesPrivate } from '../hidden.js';
import { Learnings, type AddResult } from '../learnings.js';
import type { LearningInput } from '../typed-values.js';
import { triggersFrom } from './inferred-triggers.js';
import { quotedPrompt } from './quoted-prompt.js';
import { whyNotOnTrial } from './trial.js';

export interface SavedResult extends AddResult {
  /** The quote is in a prompt that a person typed. */
  isQuoted: boolean;
  /** Why a quoted correction is not recalled at once. */
  waitsBecause?: string;
}

/** Saves what an agent worded, with its evidence, and puts it on trial if it may be. */
export async function saveLesson(
  clone: Clone,
  learnings: Learnings,
  input: LearningInput & { text: string },
  { quote, global }: { quote?: string; global?: boolean },
): Promise<SavedResult> {
  const { agent, config } = learnings.context;
  const quoted = agent && quote !== undefined ? await quotedPrompt(clone, agent, quote) : undefined;
  if (!quoted || quote === undefined)
    return { ...(await learnings.add(input, { global })), isQuoted: false };

  const { citation } = quoted;
  const isCited = ({ onTrial, evidence }: Learning) =>
    onTrial &&
    evidence.some(({ session, event }) => session === citation.session && event === citation.event);
  let waitsBecause = whyNotOnTrial(input, quote, quoted);
  if ((await learnings.inTier('project')).some(isCited))
    waitsBecause ??= 'that correction has its lesson already';
  if (global) waitsBecause ??= 'it is for every repository';
  if (await citesPrivate(clone.repository, [citation])) waitsBecause ??= 'this session is private';
  if (!config.lessons.trial) waitsBecause = 'lessons.trial is off';

  const result = await learnings.add(input, {
    global,
    evidence: [citation],
    quoted: true,
    inferred: triggersFrom(quoted.before, `${input.text} ${quote}`, input),
    onTrial: waitsBecause === undefined || undefined,
  });
  return { ...result, isQuoted: true, waitsBecause };
}
