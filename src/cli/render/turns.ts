import type { EventOf, SessionEvent } from '../../model/events.js';
import { counted, oneLine, printable } from '../../model/text.js';
import type { Colours } from '../output.js';
import { indented } from './layout.js';
import { localTime } from './values.js';

const LINE_LENGTH = 160;

const HOW_IT_WAS_SAID = {
  refusal: 'Person, refusing',
  queued: 'Person, meanwhile',
  answer: 'Person, answering',
};

const MEMORY_VERBS: Partial<Record<EventOf<'memory'>['trigger'], string>> = {
  denial: 'was stopped by',
  warning: 'was warned by',
};

const WHY_WITHHELD = {
  ignored: 'git ignores this file, so its content is not stored',
  secret: 'this kind of file holds secrets, so its content is not stored',
  size: 'the patch was cut at the size limit',
  config: 'patches are not stored with "capture: summary"',
};

/** The conversation. With `patches`, each edit is followed by its patch. */
export function turnLines(turns: readonly SessionEvent[][], colours: Colours, patches: boolean) {
  return turns.flatMap((turn, position) => {
    const heading = `Turn ${position + 1}, ${localTime(turn[0]?.at ?? '')}`;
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

function patchLines({ patch, withheld, op }: EventOf<'edit'>, colours: Colours): string[] {
  const lines = patch ? paintPatch(patch, colours) : [];
  if (withheld) return [...lines, colours.dim(`# ${WHY_WITHHELD[withheld]}`)];
  if (patch || op === 'delete') return lines;
  return [colours.dim('# the session does not show what changed')];
}

function eventLines(event: SessionEvent, colours: Colours): string[] {
  const said = (speaker: string, text: string) => [
    `${speaker}:`,
    ...indented(printable(text).trim().split('\n')),
  ];
  const did = (verb: string, ...subject: (string | undefined)[]) =>
    `${colours.dim(verb)} ${oneLine(subject.join(' '), LINE_LENGTH)}`.trimEnd();
  const failure = (error: string) => `  ${colours.red('failed:')} ${oneLine(error, LINE_LENGTH)}`;

  switch (event.kind) {
    case 'prompt': {
      const speaker = event.via ? HOW_IT_WAS_SAID[event.via] : 'Person';
      return said(colours.cyan(speaker), `${event.command ?? ''} ${event.text}`);
    }
    case 'plan':
      return said(colours.cyan('Approved plan'), event.text);
    case 'reply':
      return said(colours.magenta(event.subagent ? 'Sub-agent' : 'Agent'), event.text);
    case 'read':
      return [did('read', event.path ?? 'a file outside the repository')];
    case 'edit': {
      const verb = { edit: 'edited', write: 'wrote', delete: 'deleted' }[event.op];
      const size = event.added + event.removed > 0 ? `(+${event.added} -${event.removed})` : '';
      return [did(verb, event.path, size)];
    }
    case 'command': {
      const [first, ...rest] = event.command.trim().split('\n');
      const line = did('ran', first, rest.length > 0 ? `(+${counted(rest.length, 'line')})` : '');
      return event.failed ? [line, failure(event.error ?? `exit ${event.exit ?? '?'}`)] : [line];
    }
    case 'tool': {
      const line = did('used', event.tool, event.path, event.detail);
      return event.error ? [line, failure(event.error)] : [line];
    }
    case 'refusal':
      return [did(`refused by ${event.by}:`, event.tool, event.path, event.detail)];
    case 'commit':
      return [did('committed', event.sha.slice(0, 7), event.subject)];
    case 'memory':
      return [did(MEMORY_VERBS[event.trigger] ?? 'was reminded of', event.items.join(', '))];
    case 'interrupt':
      return [did('interrupted')];
    case 'compaction':
      return [did('compacted its context')];
    case 'usage':
    case 'head':
      return [];
  }
}
