import { nameOf } from '../../base/identity.js';
import { oneLine } from '../../base/text.js';
import type { LearningView } from '../../memory/listing.js';
import { learningLines } from '../../render/learnings.js';
import type { Learning } from '../../store/memory/learning.js';
import type { Action, ListScreen, PageScreen, Row } from '../screen.js';
import { cell, type Setting } from './setting.js';

const TEXT_IN_ROW = 500;

/** Drafts come first, in the order of their queue. Similar ones are decided together. */
export function learningsScreen(setting: Setting): ListScreen {
  return {
    kind: 'list',
    title: 'Learnings',
    heading: () => 'STATUS KIND   TEXT',
    empty: ['There are no learnings yet.', 'Write one with: backstory learn add "<text>"'],
    async *load() {
      const memory = await setting.backstory.memory();
      const similarTo = new Map(
        (await memory.learnings.queue()).map((group) => [group.lead.id, group.similar]),
      );
      const drafts = await memory.list({ status: 'draft' }, { quotes: false });
      const active = await memory.list({ status: 'active' }, { quotes: false });
      yield [
        ...drafts
          .filter(({ id }) => similarTo.has(id))
          .map((view) => rowOf(setting, view, similarTo.get(view.id))),
        ...active.map((view) => rowOf(setting, view)),
      ];
    },
  };
}

function rowOf(setting: Setting, view: LearningView, similar: readonly Learning[] = []): Row {
  const { colours } = setting;
  const { id, scope, kind, status, author, tags, paths } = view;
  const text = oneLine(view.text.slice(0, TEXT_IN_ROW));
  const facts = [
    id,
    nameOf(author),
    scope === 'global' && 'global',
    view.guard && 'guard',
    view.stale && 'stale',
    similar.length > 0 && `with ${similar.length} similar`,
    ...paths,
  ].filter(Boolean);
  const paint = status === 'draft' ? colours.yellow : colours.green;
  return {
    // An accepted draft is a new row, so that the selection goes on to the next draft.
    id: `${scope} ${id} ${status}`,
    words: [view.text, kind, status, ...tags, ...facts].join(' '),
    line: () => `${paint(cell(status, 6))} ${cell(kind, 6)} ${text}`,
    preview: () => [colours.dim(oneLine(facts.join(', '))), text],
    open: () => learningPage(setting, view, similar),
    choices: () => actionsFor(setting, view, similar),
  };
}

function learningPage(
  setting: Setting,
  first: LearningView,
  similar: readonly Learning[],
): PageScreen {
  const { backstory, colours } = setting;
  let view = first;
  return {
    kind: 'page',
    title: view.id,
    choices: () => actionsFor(setting, view, similar),
    async load() {
      view = await (await backstory.memory()).get(view.id, view.scope);
      const others =
        view.status === 'draft' ? similar.map(({ text }) => `  ${oneLine(text, TEXT_IN_ROW)}`) : [];
      const heading = others.length > 0 ? ['', colours.bold('Similar, and decided with it')] : [];
      return [...learningLines(view, colours), ...heading, ...others];
    },
  };
}

function actionsFor(
  { backstory }: Setting,
  view: LearningView,
  alike: readonly Learning[],
): Action[] {
  const { id, scope, status } = view;
  const similar = alike.filter((each) => each.scope === scope);
  const learnings = async () => (await backstory.memory()).learnings;
  const accepting = (key: string, label: string, kind?: string): Action => ({
    key,
    label,
    async run() {
      await (await learnings()).accept(id, { kind }, { scope, similar });
      return `Accepted ${id}${kind ? ` as a ${kind}` : ''}.`;
    },
  });
  const edit: Action = {
    key: 'e',
    label: 'edit',
    edits: view.text,
    async run({ text }) {
      if (text !== view.text) await (await learnings()).edit(id, { text }, scope);
      return `Saved ${id}.${status === 'draft' ? ' It is still a draft: press a to accept it.' : ''}`;
    },
  };
  const reject: Action = {
    key: 'x',
    label: 'reject',
    question: `Reject ${id}${similar.length > 0 ? ` and ${similar.length} similar` : ''}, for good?`,
    async run() {
      await (await learnings()).reject([id, ...similar.map((each) => each.id)], scope);
      return `Rejected ${id}.`;
    },
  };
  const retire: Action = {
    key: 'x',
    label: 'retire',
    question: `Stop recalling ${id}?`,
    async run() {
      await (await learnings()).retire(id, { scope });
      return `Retired ${id}. To undo that: backstory learn restore ${id}`;
    },
  };
  if (status === 'draft')
    return [accepting('a', 'accept'), accepting('r', 'as rule', 'rule'), edit, reject];
  return status === 'active' ? [edit, retire] : [];
}
