import { counted } from '../base/text.js';
import type { GuardTrial, TrialCount } from '../memory/guards/trial.js';
import { indented } from './layout.js';

export function trialLines(trial: GuardTrial | undefined, subject = 'Its guard'): string[] {
  if (!trial) return [];
  const { sessions, commands, edits } = trial;
  if (sessions === 0) return [`${subject} could not be tried, since no session is recorded yet.`];
  const linesOf = (count: TrialCount | null, noun: string) => {
    if (!count) return [];
    const { stopped, recorded, examples } = count;
    const share = `${stopped} of ${counted(recorded, `recorded ${noun}`)}`;
    const end = examples.length > 0 ? ':' : '.';
    return [
      `${subject} would have stopped ${share}, in the last ${counted(sessions, 'session')}${end}`,
      ...indented(examples),
    ];
  };
  return [...linesOf(commands, 'command'), ...linesOf(edits, 'edit')];
}
