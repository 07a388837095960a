import { nameOf } from '../base/identity.js';
import { oneLine, printable } from '../base/text.js';
import type { LearningHistory } from '../memory/learnings.js';
import type { LearningView } from '../memory/listing.js';
import { PINNED_FILE } from '../memory/pinned/file.js';
import { columns, indented } from './layout.js';
import type { Colours, Output } from './output.js';
import { localTime } from './values.js';

const TEXT_IN_LIST = 300;
const EVIDENCE_SHOWN = 6;

const ORIGINS = {
  person: 'written by a person',
  correction: 'drawn from a correction',
  fix: 'drawn from an error and its fix',
  agent: 'proposed by an agent',
  import: 'imported from a file',
};

/** A row a learning. Drafts that are like an earlier one are counted in its row. */
export function learningTable(
  views: readonly LearningView[],
  { colours, width }: Output,
): string[] {
  const ids = new Set(views.map(({ id }) => id));
  const followers = views.filter(
    ({ id, group }) => group !== undefined && group !== id && ids.has(group),
  );
  const rows = views
    .filter((view) => !followers.includes(view))
    .map((view) => {
      const similar = followers.filter(({ group }) => group === view.id).length;
      const marks = [
        view.scope === 'global' && 'global',
        view.pinned && 'pinned',
        view.guard && 'guard',
        view.hold && 'hold',
        view.onTrial && 'in use for you',
        view.isRaw && 'raw',
        view.stale && 'stale',
        view.expires !== null && view.expires <= new Date().toISOString() && 'expired',
        similar > 0 && `+${similar} similar`,
      ].filter(Boolean);
      const text = `${marks.length > 0 ? `(${marks.join(', ')}) ` : ''}${oneLine(view.text.slice(0, 2 * TEXT_IN_LIST), TEXT_IN_LIST)}`;
      return [
        colours.cyan(view.id),
        view.kind,
        view.status,
        oneLine(nameOf(view.author), 16),
        text,
      ];
    });
  const [titles = '', ...lines] = columns(
    [['ID', 'KIND', 'STATUS', 'AUTHOR', 'TEXT'], ...rows],
    width,
  );
  return [colours.dim(titles), ...lines];
}

function originOf({ origin, repeats, isRaw, fromUser }: LearningView): string {
  if (repeats) return 'the first to meet this recurring mistake';
  return fromUser && isRaw ? 'in their own words' : ORIGINS[origin];
}

export function learningLines(view: LearningView, colours: Colours): string[] {
  const { guard, stale } = view;
  const verb = guard?.action === 'warn' ? 'Warns of' : 'Denies';
  const facts = [
    ['Author', `${view.author}, ${originOf(view)}`],
    ['Pinned', view.pinned ? `in ${PINNED_FILE} on the default branch` : null],
    ['Severity', view.severity],
    ['Category', view.category],
    ['Tags', view.tags.join(', ')],
    ['Paths', view.paths.join(', ')],
    [
      'Stale',
      stale && (stale === 'gone' ? 'its files are gone' : 'its files were largely rewritten'),
    ],
    ['Expires', view.expires && localTime(view.expires)],
    ['Error', view.signature],
    ['Commands', view.onCommands.join(', ')],
    ['When', view.when],
    ['Inferred', [view.inferred?.commands ?? [], view.inferred?.paths ?? []].flat().join(', ')],
    ['Holds', view.hold ? 'the first such call of a session' : null],
    ['In use', view.onTrial ? 'for you alone, until it is accepted or rejected' : null],
    ...(guard?.commands ?? []).map((pattern) => [verb, `running ${pattern}`]),
    ...(guard?.paths ?? []).map((pattern) => [verb, `changing ${pattern}`]),
    ['Replaced by', view.supersededBy],
  ];
  const evidence = view.evidence.slice(0, EVIDENCE_SHOWN).flatMap(({ session, quote, after }) => [
    `Session ${oneLine(session)}${quote === null ? colours.dim(' (no quote is here)') : ''}`,
    ...indented(after ? [colours.dim(`after the agent ${after}`)] : []),
    ...indented(
      quote === null
        ? []
        : printable(quote)
            .split('\n')
            .map((line) => `> ${line}`),
    ),
  ]);
  return [
    colours.bold(`${view.id}  ${view.scope} ${view.kind}, ${view.status}`),
    '',
    printable(view.text),
    '',
    ...columns(facts.flatMap(([name, value]) => (name && value ? [[name, oneLine(value)]] : []))),
    ...(evidence.length > 0 ? ['', colours.bold('Evidence'), ...indented(evidence)] : []),
  ];
}

export function historyLines(
  { id, operations, removed }: LearningHistory,
  colours: Colours,
): string[] {
  const heading = (at: string, action: string, by: string) =>
    `${localTime(at)}  ${colours.bold(oneLine(action))} by ${oneLine(by)}`;
  const lines = operations.flatMap(({ at, action, by, set }) => {
    const { basis, evidence, author, ...shown } = set;
    const fields = Object.entries(shown).map(
      ([name, value]) =>
        `${name}: ${typeof value === 'string' ? printable(value) : JSON.stringify(value)}`,
    );
    return [heading(at, action, by), ...indented(fields.flatMap((field) => field.split('\n')))];
  });
  if (removed)
    lines.push(heading(removed.at, 'sweep', removed.by), `  reason: ${oneLine(removed.reason)}`);
  return lines.length > 0
    ? lines
    : [`${id} is a draft on a session's branch, and has no history yet.`];
}
