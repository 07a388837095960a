/** An event in the words that every timeline shows: in a terminal, in the browser and on a page. */
import { counted } from '../base/text.js';
import { isBookkeeping, type EventOf, type SessionEvent } from './schema.js';

export interface Step {
  kind: 'person' | 'agent' | 'command' | 'edit' | 'other';
  /** Who spoke, or what was done. */
  label: string;
  text: string;
  error?: string;
}

const HOW_IT_WAS_SAID = {
  refusal: 'Person, refusing',
  queued: 'Person, meanwhile',
  answer: 'Person, answering',
};

const MEMORY_VERBS: Partial<Record<EventOf<'memory'>['trigger'], string>> = {
  denial: 'was stopped by',
  warning: 'was warned by',
};

const EDIT_VERBS = { edit: 'edited', write: 'wrote', delete: 'deleted' };

const WHY_WITHHELD = {
  ignored: 'git ignores this file, so its content is not stored',
  secret: 'this kind of file holds secrets, so its content is not stored',
  size: 'the patch was cut at the size limit',
  config: 'patches are not stored with "capture: summary"',
};

/** Undefined for an event that tells a reader nothing. */
export function stepOf(event: SessionEvent): Step | undefined {
  const step = plainStepOf(event);
  return step && event.rewound ? { ...step, label: `(rewound) ${step.label}` } : step;
}

function plainStepOf(event: SessionEvent): Step | undefined {
  switch (event.kind) {
    case 'prompt': {
      const label = event.via ? HOW_IT_WAS_SAID[event.via] : 'Person';
      return { kind: 'person', label, text: joined(event.command, event.text) };
    }
    case 'plan':
      return {
        kind: 'person',
        label: event.from ? `Task from ${event.from}` : 'Approved plan',
        text: event.text,
      };
    case 'reply':
      return { kind: 'agent', label: event.subagent ? 'Sub-agent' : 'Agent', text: event.text };
    case 'read':
      return other('read', event.path ?? OUTSIDE);
    case 'edit': {
      const size = event.added + event.removed > 0 ? `(+${event.added} -${event.removed})` : '';
      return { kind: 'edit', label: EDIT_VERBS[event.op], text: joined(event.path, size) };
    }
    case 'command': {
      const error = event.failed ? (event.error ?? `exit ${event.exit ?? '?'}`) : undefined;
      return { kind: 'command', label: 'ran', text: event.command, error };
    }
    case 'tool':
      return { ...other('used', event.tool, event.path, event.detail), error: event.error };
    case 'refusal':
      return other(`refused by ${event.by}:`, event.tool, event.path, event.detail);
    case 'commit':
      return other('committed', event.sha.slice(0, 7), event.subject);
    case 'memory':
      return other(MEMORY_VERBS[event.trigger] ?? 'was reminded of', event.items.join(', '));
    case 'interrupt':
      return other('interrupted');
    case 'compaction':
      return other('compacted its context');
    case 'head':
      return event.title ? other('was named', event.title) : undefined;
    case 'usage':
      return undefined;
  }
}

/** Bookkeeping before a turn may be much older than it. */
export function startOfTurn(turn: readonly SessionEvent[]): string {
  return (turn.find((event) => !isBookkeeping(event)) ?? turn[0])?.at ?? '';
}

/** Why an edit's patch is missing or cut short, if it is. */
export function patchNote({ patch, withheld, op }: EventOf<'edit'>): string | undefined {
  if (withheld) return WHY_WITHHELD[withheld];
  return patch || op === 'delete' ? undefined : 'the session does not show what changed';
}

/** With the number of lines that follow. */
export function firstLineOf(command: string): string {
  const [first, ...rest] = command.trim().split('\n');
  return joined(first, rest.length > 0 ? `(+${counted(rest.length, 'line')})` : '');
}

function other(label: string, ...subject: (string | undefined)[]): Step {
  return { kind: 'other', label, text: joined(...subject) };
}

function joined(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

/** Stands for the path of such a file, which is not stored. */
export const OUTSIDE = 'a file outside the repository';
