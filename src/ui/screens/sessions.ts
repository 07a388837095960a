import { nameOf } from '../../base/identity.js';
import { abbreviated, counted, listed, oneLine } from '../../base/text.js';
import { sessionsInTranscripts } from '../../capture/known-sessions.js';
import { headlineOf } from '../../render/sessions.js';
import { duration, localTime } from '../../render/values.js';
import type { SessionRecord } from '../../store/index/record.js';
import type { Action, ListScreen, Row } from '../screen.js';
import { retroPage, timelinePage } from './session.js';
import { cell, type Setting } from './setting.js';

const FIRST_ROWS = 100;
const DEEP_MATCHES = 100;
const FILES_PREVIEWED = 6;
/** From this width on there is room for who did it. */
const WIDE = 108;

export function sessionsScreen(setting: Setting): ListScreen {
  const { colours } = setting;
  const who = (author: string, agent: string, width: number) =>
    width >= WIDE ? `${cell(author, 14)} ${cell(agent, 11)} ` : '';
  return {
    ...listOfSessions(setting, (record) => ({
      line: (width) =>
        `${colours.dim(localTime(record.date))} ${who(nameOf(record.author), record.agent, width)}` +
        `${colours.cyan(cell(record.type, 8))} ${headlineOf(record)}`,
      open: () => timelinePage(setting, record),
    })),
    title: 'Sessions',
    heading: (width) => `${cell('STARTED', 16)} ${who('AUTHOR', 'AGENT', width)}TYPE     INTENT`,
    choices: [importAction(setting)],
    notice: () => unrecordedNotice(setting),
  };
}

export function retrosScreen(setting: Setting): ListScreen {
  const { colours } = setting;
  const count = (amount = 0, width: number) =>
    (amount > 0 ? colours.yellow : colours.dim)(String(amount).padStart(width));
  return {
    ...listOfSessions(setting, (record) => ({
      line: () =>
        `${colours.dim(localTime(record.date))} ${count(record.errors, 6)} ` +
        `${count(record.corrections, 9)} ${headlineOf(record)}`,
      open: () => retroPage(setting, record),
    })),
    title: 'Retros',
    heading: () => `${cell('STARTED', 16)} FAILED CORRECTED INTENT`,
  };
}

function listOfSessions(
  setting: Setting,
  present: (record: SessionRecord) => Pick<Row, 'line' | 'open'>,
): Omit<ListScreen, 'title'> {
  const { backstory, filter } = setting;
  const rowOf = (record: SessionRecord): Row => {
    const { id, intent, author, agent, type, branches, files, date } = record;
    return {
      id: `${agent} ${id}`,
      words: [id, intent, author, agent, type, localTime(date), ...branches, ...files].join(' '),
      preview: () => previewOf(record, setting),
      ...present(record),
    };
  };
  const isFiltered = Object.values(filter).some((value) => value !== undefined);
  return {
    kind: 'list',
    empty: isFiltered
      ? ['No session matches the options that you gave.']
      : ['No sessions are recorded yet.', 'Record new ones with: backstory init'],
    async *load() {
      const first = await backstory.query({ ...filter, recent: FIRST_ROWS });
      yield first.map(rowOf);
      if (first.length === FIRST_ROWS) yield (await backstory.query(filter)).map(rowOf);
    },
    async searchDeeper(query, onProgress) {
      const hits = await backstory.search(query, {
        ...{ ...filter, kind: 'session', limit: DEEP_MATCHES },
        onProgress: ({ done, total }) => onProgress(`Indexing conversations: ${done} of ${total}`),
      });
      const sessions = hits.filter((hit) => hit.kind === 'session');
      return new Map(sessions.map((hit) => [`${hit.agent} ${hit.id}`, oneLine(hit.passage)]));
    },
  };
}

function previewOf(record: SessionRecord, { colours }: Setting): string[] {
  const { id, author, agent, risk, files, moreFiles = 0, turns } = record;
  const facts = [
    abbreviated(id),
    `${nameOf(author)} with ${agent}`,
    duration(record.active ?? record.duration),
    counted(turns, 'turn'),
    `${risk} risk`,
  ];
  return [
    colours.dim(oneLine(facts.join(', '))),
    headlineOf(record),
    colours.dim(oneLine(listed(files, FILES_PREVIEWED, files.length + moreFiles))),
  ];
}

async function unrecordedNotice({ backstory }: Setting): Promise<string | undefined> {
  const known = await sessionsInTranscripts(backstory.repository);
  const count = known.filter(({ isRecorded }) => !isRecorded).length;
  return count > 0
    ? `Not recorded yet: ${counted(count, 'session')}. Press i to import.`
    : undefined;
}

function importAction({ backstory }: Setting): Action {
  return {
    key: 'i',
    label: 'import',
    question: "Record this repository's past sessions, from the agents' own files?",
    async run({ onProgress }) {
      const { imported, updated, failed } = await backstory.import({
        onProgress: ({ done, total }) => onProgress(`Importing: ${done} of ${total}`),
      });
      const problems = failed.length > 0 ? ` ${failed.length} failed; see: backstory import` : '';
      return `Imported ${counted(imported, 'session')}, and updated ${updated}.${problems}`;
    },
  };
}
