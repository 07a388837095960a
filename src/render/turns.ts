import { oneLine, printable } from '../base/text.js';
import type { EventOf, SessionEvent } from '../events/schema.js';
import { firstLineOf, patchNote, startOfTurn, stepOf } from '../events/step.js';
import { indented } from './layout.js';
import type { Colours } from './output.js';
import { localTime } from './values.js';

const LINE_LENGTH = 160;

/** The conversation. With `patches`, each edit is followed by its patch. */
export function turnLines(turns: readonly SessionEvent[][], colours: Colours, patches: boolean) {
  return turns.flatMap((turn, position) => {
    const heading = `Turn ${position + 1}, ${localTime(startOfTurn(turn))}`;
    const lines = turn.flatMap((event) => {
      const own = eventLines(event, colours);
      if (patches && event.kind === 'edit') own.push(...indented(patchLines(event, colours)));
      return event.subagent ? own.map((line) => `  ${colours.dim('|')} ${line}`) : own;
    });
    return [...(position > 0 ? [''] : []), colours.bold(heading), ...indented(lines)];
  });
}

/** Every edit, in the order in which it was made. */
export function diffLines(edits: readonly EventOf<'edit'>[], colours: Colours): string[] {
  return edits.flatMap((edit) => {
    const path = oneLine(edit.path);
    const isNew = edit.patch?.startsWith('@@ -0,0 ');
    return [
      colours.bold(`--- ${isNew ? '/dev/null' : `a/${path}`}`),
      colours.bold(`+++ ${edit.op === 'delete' ? '/dev/null' : `b/${path}`}`),
      ...patchLines(edit, colours),
    ];
  });
}

export function paintPatch(patch: string, colours: Colours): string[] {
  const paint = (line: string) => {
    if (line.startsWith('+')) return colours.green(line);
    if (line.startsWith('-')) return colours.red(line);
    return line.startsWith('@@') ? colours.cyan(line) : line;
  };
  return printable(patch).replace(/\n$/, '').split('\n').map(paint);
}

function patchLines(edit: EventOf<'edit'>, colours: Colours): string[] {
  const note = patchNote(edit);
  return [
    ...(edit.patch ? paintPatch(edit.patch, colours) : []),
    ...(note ? [colours.dim(`# ${note}`)] : []),
  ];
}

function eventLines(event: SessionEvent, colours: Colours): string[] {
  const step = stepOf(event);
  if (!step) return [];
  const { kind, label, text, error } = step;
  if (kind === 'person' || kind === 'agent') {
    const speaker = kind === 'person' ? colours.cyan(label) : colours.magenta(label);
    return [`${speaker}:`, ...indented(printable(text).trim().split('\n'))];
  }
  const subject = kind === 'command' ? firstLineOf(text) : text;
  return [
    `${colours.dim(label)} ${oneLine(subject, LINE_LENGTH)}`.trimEnd(),
    ...(error ? [`  ${colours.red('failed:')} ${oneLine(error, LINE_LENGTH)}`] : []),
  ];
}
