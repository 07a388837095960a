/** What the model is shown of a moment, or of a whole session. */
import { requestIn, typedPart } from '../../analysis/summary/wrappers.js';
import { distinct } from '../../base/groups.js';
import { type SessionEvent, splitTurns } from '../../events/schema.js';
import type { Moment } from './moments.js';

/** Redacts, and only then cuts, since half a secret is no longer recognised. */
export type Clip = (text: string, limit: number) => string;

export const LINE_LENGTH = 200;
const TEXT_LENGTH = 500;
const WORDS_LENGTH = 1200;
const DEEDS_SHOWN = 6;
const TURNS_SHOWN = 15;
const FAILURES_PER_TURN = 3;

export function outlineOfMoment({ prompt, before, after }: Moment, clip: Clip) {
  const asked = before.find((event) => event.kind === 'prompt' || event.kind === 'plan');
  return {
    task: clip(requestIn(asked?.text ?? ''), TEXT_LENGTH),
    agentDid: deedsIn(before, clip).slice(-DEEDS_SHOWN),
    agentSaid: lastReply(before, clip),
    personSaid: clip(typedPart(prompt.text), WORDS_LENGTH),
    agentThenDid: deedsIn(after, clip).slice(0, DEEDS_SHOWN),
    agentThenSaid: lastReply(after, clip),
  };
}

export function outlineOfSession(events: readonly SessionEvent[], clip: Clip) {
  return splitTurns(events)
    .slice(-TURNS_SHOWN)
    .map((turn) => {
      const failures = turn.filter((event) => event.kind === 'command' && event.failed);
      const edited = distinct(turn.flatMap((event) => (event.kind === 'edit' ? event.path : [])));
      return {
        asked: turn.flatMap((event) =>
          event.kind === 'prompt' ? clip(event.text, TEXT_LENGTH) : [],
        ),
        failures: deedsIn(failures, clip).slice(0, FAILURES_PER_TURN),
        edited: clip(edited.join(' '), LINE_LENGTH),
        reply: lastReply(turn, clip),
      };
    });
}

function deedsIn(events: readonly SessionEvent[], clip: Clip): string[] {
  const deeds = events.flatMap((event) => {
    if (event.kind === 'edit') return `edited ${clip(event.path, LINE_LENGTH)}`;
    if (event.kind === 'refusal') {
      return `was refused: ${event.tool} ${clip(event.path ?? event.detail ?? '', LINE_LENGTH)}`;
    }
    if (event.kind !== 'command') return [];
    const failure = event.failed ? ` -> ${clip(event.error ?? 'failed', LINE_LENGTH)}` : '';
    return `ran ${clip(event.command, LINE_LENGTH)}${failure}`;
  });
  return distinct(deeds);
}

function lastReply(events: readonly SessionEvent[], clip: Clip): string {
  return clip(events.findLast((event) => event.kind === 'reply')?.text ?? '', TEXT_LENGTH);
}
