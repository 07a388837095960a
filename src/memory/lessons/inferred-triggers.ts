import { termsOf } from '../../base/terms.js';
import { baseName } from '../../base/text.js';
import { opensTurn, type SessionEvent } from '../../events/schema.js';
import { callName } from '../../shell/kinds/calls.js';
import { doesWork } from '../../shell/kinds/work.js';
import { parseCommand } from '../../shell/parse.js';
import type { Fields } from '../../store/memory/fields.js';
import { termWeigher } from '../recall/vocabulary.js';
import type { LearningInput } from '../typed-values.js';

const DEEDS_LOOKED_AT = 5;

/** The command or the file that a correction was about, where the lesson names no trigger. */
export function triggersFrom(
  before: readonly SessionEvent[],
  words: string,
  named: LearningInput,
): Fields['inferred'] {
  if (named.onCommands?.length || named.paths?.length) return undefined;
  const weightOf = termWeigher();
  const terms = new Set(termsOf(words));
  const isMentioned = (text: string, least: number) =>
    termsOf(text).some((term) => terms.has(term) && weightOf(term) >= least);
  const turn = before.slice(before.findLastIndex(opensTurn) + 1);
  const deeds = turn.filter(
    ({ kind }) => kind === 'command' || kind === 'edit' || kind === 'refusal',
  );
  for (const deed of deeds.slice(-DEEDS_LOOKED_AT).reverse()) {
    const path = 'path' in deed ? deed.path : undefined;
    const isRefused = deed.kind === 'refusal';
    if (path && (isRefused || isMentioned(baseName(path), 1)))
      return { commands: [], paths: [path] };
    const commands = parseCommand(deed.kind === 'command' ? deed.command : '')
      .filter(doesWork)
      .flatMap((segment) => {
        const flags = segment.args.filter((arg) => /^--[\w-]+$/.test(arg) && isMentioned(arg, 0));
        const pattern = [callName(segment), ...flags].join(' ');
        return flags.length > 0 || isMentioned(pattern, 1) ? pattern : [];
      });
    if (commands.length > 0) return { commands: commands.slice(0, 1), paths: [] };
  }
  return undefined;
}
