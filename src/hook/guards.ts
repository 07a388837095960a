import type { ToolAction } from '../agents/hook-protocol.js';
import { STOPPED } from '../events/own-denial.js';
import { breaks, mayBreak } from '../memory/recall/guards.js';
import { noteText } from '../memory/recall/injection.js';
import { RecallTable } from '../memory/recall/table.js';
import { shellActions } from './bundles.js';
import { pathsIn, type Recalled, type Situation } from './situation.js';

const REASON_LENGTH = 2000;

export async function enforceGuards(
  situation: Situation,
  { command: text, shell: language, writes }: ToolAction,
  table: RecallTable,
): Promise<Recalled | undefined> {
  const { cwd, subagent } = situation;
  const command = text === undefined ? undefined : { command: text, shell: language };
  const all = table.get('guards') ?? [];
  const guards =
    command === undefined || all.length === 0 ? all : all.filter(mayBreak(command, cwd));
  if (guards.length === 0) return undefined;
  const locate = (file: string) => pathsIn(situation, [file]);
  const shell =
    command === undefined ? undefined : (await shellActions()).readShellAction(command, locate);
  const action = { shell, writes: pathsIn(situation, [...writes, ...(shell?.writes ?? [])]) };
  const likely = shell ? guards : guards.filter(mayBreak(action.writes.join(' '), ''));
  const broken = likely.flatMap((guard) => {
    const note = breaks(guard, action) && table.note(guard.note);
    return note ? { ...note, isDenial: guard.action === 'deny' } : [];
  });

  const denials = broken.filter(({ isDenial }) => isDenial);
  const notes = denials.length > 0 ? denials : broken;
  if (notes.length === 0) return undefined;
  const quotes = notes.map(noteText).join('\n').slice(0, REASON_LENGTH);
  const items = notes.map(({ id }) => id);
  if (denials.length === 0) {
    const context = `That goes against a team rule in Backstory:\n${quotes}`;
    return { answer: { context }, reminder: { trigger: 'warning', items, subagent } };
  }
  const denial = `${STOPPED} ${quotes}\nFollow the rule. If it does not fit here, ask the user.`;
  return { answer: { denial }, reminder: { trigger: 'denial', items, subagent } };
}
