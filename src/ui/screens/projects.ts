import { oneLine } from '../../base/text.js';
import { localTime } from '../../render/values.js';
import type { ListScreen, Row, Tabs } from '../screen.js';
import { digestsScreen } from './digests.js';
import { learningsScreen } from './learnings.js';
import { retrosScreen, sessionsScreen } from './sessions.js';
import { cell, type Setting } from './setting.js';
import { workScreen } from './work.js';

const SCREENS = {
  sessions: sessionsScreen,
  retros: retrosScreen,
  learnings: learningsScreen,
  digests: digestsScreen,
  work: workScreen,
};

export type TabName = keyof typeof SCREENS;

const NAME_WIDTH = 24;

export function projectTabs(setting: Setting, first: TabName): Tabs {
  return {
    kind: 'tabs',
    title: setting.backstory.project,
    screens: Object.values(SCREENS).map((screenOf) => screenOf(setting)),
    first: Object.keys(SCREENS).indexOf(first),
  };
}

export function projectsScreen(settings: readonly Setting[], first: TabName): ListScreen {
  const rowOf = async (setting: Setting): Promise<Row> => {
    const { backstory, filter, colours } = setting;
    const { directory } = backstory.repository;
    const [latest] = await backstory.query({ ...filter, recent: 1 });
    const name = colours.cyan(cell(backstory.project, NAME_WIDTH));
    return {
      id: directory,
      words: directory,
      line: () =>
        `${name} ${cell(latest ? localTime(latest.date) : 'none', 17)} ${oneLine(directory)}`,
      open: () => projectTabs(setting, first),
    };
  };
  return {
    kind: 'list',
    title: 'Projects',
    heading: () => `${cell('PROJECT', NAME_WIDTH)} ${cell('LAST SESSION', 17)} FOLDER`,
    empty: [],
    async *load() {
      yield await Promise.all(settings.map(rowOf));
    },
  };
}
