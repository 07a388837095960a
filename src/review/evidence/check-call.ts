import { oneLine } from '../../base/text.js';
import { type CheckKind, segmentKinds } from '../../shell/kinds/classify.js';
import { doesWork } from '../../shell/kinds/work.js';
import { parseCommand } from '../../shell/parse.js';

const COMMAND_LENGTH = 80;

/** The call that made a check, without what only leads to it or filters its output. */
export function callIn(run: { command: string }, kind: CheckKind): string {
  const calls = parseCommand(run).filter(doesWork);
  const named = calls.filter((segment) => segmentKinds(segment).includes(kind));
  const shown = (named.length > 0 ? named : calls).map(({ written }) =>
    written.map(asTyped).join(' '),
  );
  return oneLine(shown.join(' && ') || run.command, COMMAND_LENGTH);
}

function asTyped(word: string): string {
  return /[\s|&;]/.test(word) ? `"${word}"` : word;
}
