/** The pages of one session. */
import { summaryText } from '../../analysis/summary/text.js';
import { retro } from '../../insight/retro/retro.js';
import { retroLines } from '../../render/retro.js';
import { paintSummary } from '../../render/sessions.js';
import { turnLines } from '../../render/turns.js';
import type { SessionRecord } from '../../store/index/record.js';
import type { Link, PageScreen } from '../screen.js';
import type { Setting } from './setting.js';

export function timelinePage(setting: Setting, record: SessionRecord): PageScreen {
  let showsDiffs = true;
  const toggle = () => {
    showsDiffs = !showsDiffs;
    return Promise.resolve(showsDiffs ? 'Diffs are shown.' : 'Diffs are hidden.');
  };
  return {
    kind: 'page',
    title: record.intent,
    marks: [
      { key: 't', label: 'turn', pattern: /^Turn \d/ },
      { key: 'f', label: 'failure', pattern: /^ {4}(\| {3})?failed: / },
    ],
    choices: () => [
      { key: 'd', label: 'diffs', run: toggle },
      link('s', 'summary', () => summaryPage(setting, record)),
      link('r', 'retro', () => retroPage(setting, record)),
    ],
    async load() {
      const [session] = await setting.backstory.open([record]);
      return turnLines((await session?.turns()) ?? [], setting.colours, showsDiffs);
    },
  };
}

export function retroPage(setting: Setting, record: SessionRecord): PageScreen {
  const { backstory, colours } = setting;
  return {
    kind: 'page',
    title: 'Retro',
    choices: () => [link('t', 'timeline', () => timelinePage(setting, record))],
    async load(width) {
      const retros = await retro([backstory], { session: record.id });
      return retros.flatMap((each) => retroLines(each, { colours, width }));
    },
  };
}

function summaryPage({ backstory, colours }: Setting, record: SessionRecord): PageScreen {
  return {
    kind: 'page',
    title: 'Summary',
    async load() {
      const [session] = await backstory.open([record]);
      return session ? [paintSummary(summaryText(await session.summary()), colours)] : [];
    },
  };
}

function link(key: string, label: string, open: Link['open']): Link {
  return { key, label, open };
}
