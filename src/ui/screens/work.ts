import { nameOf } from '../../base/identity.js';
import { oneLine } from '../../base/text.js';
import { workLine } from '../../render/work.js';
import { childrenOf, rootsOf, type WorkItem } from '../../store/memory/work.js';
import type { Action, ListScreen, Row } from '../screen.js';
import type { Setting } from './setting.js';

export function workScreen(setting: Setting): ListScreen {
  return {
    kind: 'list',
    title: 'Work',
    empty: ['No work is open.', 'Add some with: backstory work add "<title>"'],
    async *load() {
      const items = await (await setting.backstory.memory()).ledger.list();
      yield rootsOf(items).flatMap((item) => rowsOf(setting, item, items, 0));
    },
  };
}

function rowsOf(setting: Setting, item: WorkItem, all: readonly WorkItem[], depth: number): Row[] {
  const { colours } = setting;
  const { id, kind, status, text, author, branch } = item;
  const facts = [kind, status, `added by ${nameOf(author)}`, branch].filter(Boolean).join(', ');
  const row: Row = {
    id,
    words: [id, text, facts].join(' '),
    line: () => '  '.repeat(depth) + workLine(item, colours),
    preview: () => [colours.dim(oneLine(facts)), oneLine(text)],
    choices: () => actionsFor(setting, item),
  };
  return [row, ...childrenOf(item, all).flatMap((child) => rowsOf(setting, child, all, depth + 1))];
}

function actionsFor({ backstory }: Setting, { id, status }: WorkItem): Action[] {
  const action = (key: string, verb: 'start' | 'close' | 'reopen', done: string): Action => ({
    key,
    label: verb,
    async run() {
      await (await backstory.memory()).ledger[verb](id);
      return `${done} ${id}.`;
    },
  });
  if (status === 'closed') return [action('o', 'reopen', 'Reopened')];
  const close = {
    ...action('c', 'close', 'Closed'),
    question: `Close ${id}, with all that it holds?`,
  };
  return status === 'open' ? [action('s', 'start', 'Started'), close] : [close];
}
