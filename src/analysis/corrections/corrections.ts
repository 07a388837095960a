import { termsOf } from '../../base/terms.js';
import type { EventOf, SessionEvent } from '../../events/schema.js';
import { takesWorkBack } from '../../shell/git-effects.js';
import type { Category } from '../drafts/draft.js';
import { categoryOf, ENOUGH, weightOfAnswer, weightOfWords } from './cues.js';
import { deedOf } from './deed.js';
import { ownWords } from './own-words.js';
import { nextTurn, type Rework, reworks } from './rework.js';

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
  /** A prompt that what the agent does next may yet show to be a correction. */
  undecided?: { correction: Correction; weight: number; signs: Sign[] };
  rework?: Rework;
}

/** Weighs words that hold no known cue. What is stored never rests on one, since teammates lack it. */
export type Weigher = (words: string) => number;

/** What a turn can show. Each counts once. */
type Sign = 'answer' | 'revert' | 'rework';

const INTERVENTIONS = { refusal: 1.5, revert: 1.5, interruption: 1 };
const FEWEST_TERMS = 2;
const REWORK = 1.5;
const ANSWERS_QUESTION = -1;
/** A long prompt is mostly a new request, in which a cue may stand by chance. */
const LONG = { characters: 300, opening: 100, weight: -0.5 };

/** Takes a session's next event, and returns the correction that it settles, if any. */
export function nextCorrection(
  state: CorrectionState,
  event: SessionEvent,
  byMeaning?: Weigher,
): Correction | undefined {
  if (event.subagent !== undefined) return undefined;
  if (event.kind === 'prompt') return readPrompt(state, event, byMeaning);

  const isPersons = event.kind === 'command' && event.tool === undefined;
  const reverts = event.kind === 'command' && takesWorkBack(event);
  if (!isPersons) state.deed = deedOf(event) ?? state.deed;
  if (isPersons && reverts) state.intervention = 'revert';
  if (event.kind === 'refusal' && event.by === 'person') state.intervention = 'refusal';
  if (event.kind === 'interrupt') state.intervention ??= 'interruption';
  if (event.kind === 'head' && event.rewindsTo) state.intervention = 'interruption';
  if (event.kind === 'plan') state.undecided = undefined;
  if (event.kind === 'edit' && reworks((state.rework ??= nextTurn(undefined)), event)) {
    return weigh(state, 'rework', REWORK);
  }
  if (event.kind !== 'reply')
    return reverts ? weigh(state, 'revert', INTERVENTIONS.revert) : undefined;

  state.intervention = undefined;
  state.asked = event.text.trimEnd().endsWith('?') || event.text.trimEnd().endsWith('？');
  return weigh(state, 'answer', weightOfAnswer(event.text));
}

function readPrompt(
  state: CorrectionState,
  prompt: EventOf<'prompt'>,
  byMeaning?: Weigher,
): Correction | undefined {
  const { deed, intervention, asked } = state;
  Object.assign(state, { intervention: undefined, asked: undefined, undecided: undefined });
  state.rework = nextTurn(state.rework);
  const text = deed === undefined || prompt.via === 'answer' ? '' : ownWords(prompt);
  if (deed === undefined || text === '') return undefined;

  const ofWords = weightOfWords(text) || (byMeaning?.(text) ?? 0);
  let weight = ofWords;
  if (text.length > LONG.characters && weightOfWords(text.slice(0, LONG.opening)) < ENOUGH)
    weight += LONG.weight;
  if (intervention) weight += INTERVENTIONS[intervention];
  else if (asked && /^(?:no|nope|nah)\b/i.test(text)) weight += ANSWERS_QUESTION;
  const { id: event, at } = prompt;
  const correction = { event, at, text, category: categoryOf(text), after: deed };
  if (weight >= ENOUGH) return correction;
  // After "retry" or "go on", the agent changes its own lines of its own accord.
  const saysLittle = termsOf(text).length < FEWEST_TERMS && ofWords <= 0;
  state.undecided = { correction, weight, signs: saysLittle ? ['rework'] : [] };
  return undefined;
}

function weigh(state: CorrectionState, sign: Sign, weight: number): Correction | undefined {
  const { undecided } = state;
  if (!undecided || undecided.signs.includes(sign)) return undefined;
  undecided.signs.push(sign);
  undecided.weight += weight;
  if (undecided.weight < ENOUGH) return undefined;
  state.undecided = undefined;
  return undecided.correction;
}

/** The corrections among a session's time-ordered events, each with its prompt. */
export function correctionsIn(
  events: readonly SessionEvent[],
  byMeaning?: Weigher,
): (Correction & { prompt: EventOf<'prompt'> })[] {
  const state: CorrectionState = {};
  let prompt: EventOf<'prompt'> | undefined;
  return events.flatMap((event) => {
    if (event.kind === 'prompt' && event.subagent === undefined) prompt = event;
    const correction = nextCorrection(state, event, byMeaning);
    return correction && prompt ? { ...correction, prompt } : [];
  });
}
