import type { EventOf, SessionEvent } from '../../events/schema.js';
import { takesWorkBack } from '../../shell/git-effects.js';
import type { Category } from '../drafts/draft.js';
import { categoryOf, ENOUGH, weightOfAnswer, weightOfWords } from './cues.js';
import { deedOf } from './deed.js';
import { ownWords } from './own-words.js';

export interface Correction {
  /** The id and time of the prompt. */
  event: string;
  at: string;
  /** The person's own words, without what they pasted. */
  text: string;
  category: Category;
  /** What the agent had just done. */
  after: string;
}

/** Plain JSON, so that it can be kept between turns. */
export interface CorrectionState {
  /** Absent until the agent has done something that could be corrected. */
  deed?: string;
  /** How the person has stepped in since they last spoke. */
  intervention?: keyof typeof INTERVENTIONS;
  /** The agent's last words were a question. */
  asked?: boolean;
  /** A prompt that the agent's answer may yet show to be a correction. */
  undecided?: { correction: Correction; weight: number };
}

const INTERVENTIONS = { refusal: 1.5, revert: 1.5, interruption: 1 };
const ANSWERS_QUESTION = -1;

/** Takes a session's next event, and returns the correction that it settles, if any. */
export function nextCorrection(
  state: CorrectionState,
  event: SessionEvent,
): Correction | undefined {
  if (event.subagent !== undefined) return undefined;
  if (event.kind === 'prompt') return readPrompt(state, event);

  const isPersons = event.kind === 'command' && event.tool === undefined;
  const reverts = event.kind === 'command' && takesWorkBack(event.command);
  if (!isPersons) state.deed = deedOf(event) ?? state.deed;
  if (isPersons && reverts) state.intervention = 'revert';
  if (event.kind === 'refusal' && event.by === 'person') state.intervention = 'refusal';
  if (event.kind === 'interrupt') state.intervention ??= 'interruption';
  if (event.kind === 'plan') state.undecided = undefined;
  if (event.kind !== 'reply') return reverts ? settle(state, INTERVENTIONS.revert) : undefined;

  state.intervention = undefined;
  state.asked = event.text.trimEnd().endsWith('?');
  return settle(state, weightOfAnswer(event.text));
}

function readPrompt(state: CorrectionState, prompt: EventOf<'prompt'>): Correction | undefined {
  const { deed, intervention, asked } = state;
  Object.assign(state, { intervention: undefined, asked: undefined, undecided: undefined });
  const text = deed === undefined || prompt.via === 'answer' ? '' : ownWords(prompt);
  if (deed === undefined || text === '') return undefined;

  let weight = weightOfWords(text);
  if (intervention) weight += INTERVENTIONS[intervention];
  else if (asked && /^(?:no|nope|nah)\b/i.test(text)) weight += ANSWERS_QUESTION;
  const { id: event, at } = prompt;
  const correction = { event, at, text, category: categoryOf(text), after: deed };
  if (weight >= ENOUGH) return correction;
  state.undecided = { correction, weight };
  return undefined;
}

function settle(state: CorrectionState, more: number): Correction | undefined {
  const { undecided } = state;
  state.undecided = undefined;
  return undecided && undecided.weight + more >= ENOUGH ? undecided.correction : undefined;
}

/** The corrections among a session's time-ordered events, each with its prompt. */
export function correctionsIn(
  events: readonly SessionEvent[],
): (Correction & { prompt: EventOf<'prompt'> })[] {
  const state: CorrectionState = {};
  let prompt: EventOf<'prompt'> | undefined;
  return events.flatMap((event) => {
    if (event.kind === 'prompt' && event.subagent === undefined) prompt = event;
    const correction = nextCorrection(state, event);
    return correction && prompt ? { ...correction, prompt } : [];
  });
}
