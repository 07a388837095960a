import { termsOf } from '../../base/terms.js';
import type { SessionEvent } from '../../events/schema.js';
import { isBugReport } from '../corrections/bug-reports.js';
import {
  nextCorrection,
  type Correction,
  type CorrectionState,
} from '../corrections/corrections.js';
import { nextLoops, type LoopState } from '../loops/failure-loops.js';
import type { Draft } from './draft.js';
import { fixDraft } from './fix-draft.js';
import { learningId } from './item-id.js';

/** All that must be known of a session's earlier events. Plain JSON, and bounded. */
export interface DrafterState {
  corrections: CorrectionState;
  loops: LoopState;
  /** Bug reports are left out, as in `retro`. */
  correctionCount: number;
  lastPromptIsBugReport?: boolean;
  /** The ids of the drafts made so far. */
  made: Record<Draft['origin'], string[]>;
}

const MOST_IN_SESSION = { correction: 20, fix: 10 };
/** "No, that's wrong" corrects, but tells nobody else anything. */
const FEWEST_TERMS = 2;

export function emptyDrafter(): DrafterState {
  return {
    corrections: {},
    loops: { open: [] },
    correctionCount: 0,
    made: { correction: [], fix: [] },
  };
}

/** Takes a session's next event, and returns the new drafts that it completes. */
export function nextDrafts(state: DrafterState, event: SessionEvent): Draft[] {
  if (event.kind === 'prompt' && event.subagent === undefined) {
    state.lastPromptIsBugReport = isBugReport(event);
  }
  const correction = nextCorrection(state.corrections, event);
  const candidates = nextLoops(state.loops, event).map(fixDraft);
  if (correction) {
    if (!state.lastPromptIsBugReport) state.correctionCount++;
    candidates.push(correctionDraft(correction));
  }

  const drafts: Draft[] = [];
  for (const draft of candidates.filter((each) => each !== undefined)) {
    const made = state.made[draft.origin];
    const id = learningId(draft.text);
    if (made.includes(id) || made.length >= MOST_IN_SESSION[draft.origin]) continue;
    made.push(id);
    drafts.push(draft);
  }
  return drafts;
}

function correctionDraft({ event, ...correction }: Correction): Draft | undefined {
  if (termsOf(correction.text).length < FEWEST_TERMS) return undefined;
  return { origin: 'correction', events: [event], ...correction };
}
