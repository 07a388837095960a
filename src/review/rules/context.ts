/** Rules that point out what a reviewer should know, without any fault having been found. */
import { matchesPath } from '../../base/glob/path-pattern.js';
import { counted } from '../../base/text.js';
import { opensTurn } from '../../events/schema.js';
import { SEVERITIES } from '../../store/memory/fields.js';
import { correctionsOf } from '../evidence/corrections.js';
import type { ReviewedFile } from '../evidence/evidence.js';
import { quoted, type Rule } from './rule.js';

const LEARNINGS_NAMED = 5;
const CORRECTIONS_NAMED = 3;
const MANY_FILES = 10;
const MANY_LINES = 1000;
const HOT_SESSIONS = 5;
const HOT_DAYS = 30;
const HOT_FILES_NAMED = 3;

export const relevantLearning: Rule = {
  id: 'relevant-learning',
  description: 'The team has a learning about a file that changed.',
  level: 'note',
  check: ({ learnings, files }) =>
    learnings
      .filter(({ paths }) => paths.length > 0)
      .toSorted((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity))
      .flatMap(({ id, text, paths }) => {
        const file = files.find(({ path }) => paths.some((pattern) => matchesPath(pattern, path)));
        return file
          ? { file, learning: id, message: `The team has learned (${id}): ${quoted(text)}` }
          : [];
      })
      .slice(0, LEARNINGS_NAMED),
};

export const correction: Rule = {
  id: 'correction',
  description: 'The person had to step in and correct the agent.',
  level: 'note',
  check: ({ sessions, files }) => {
    const found = sessions.flatMap(({ events }) =>
      correctionsOf(events).map(({ event: id, text, at }) => {
        // What the agent changed next is where the correction shows.
        const later = events.filter((event) => event.at > at);
        const turnEnd = later.findIndex(opensTurn);
        const paths = later
          .slice(0, turnEnd < 0 ? undefined : turnEnd)
          .flatMap((event) => (event.kind === 'edit' ? event.path : []));
        const file = files.find(({ path }) => paths.includes(path));
        return {
          file,
          event: events.find((event) => event.id === id),
          quote: quoted(text),
          message: 'The person corrected the agent.',
          // The story has those that shaped the change.
          isQuiet: true,
        };
      }),
    );
    const once = [
      ...new Map(
        found.map((each) => [each.event && `${each.event.id} ${each.event.at}`, each]),
      ).values(),
    ];
    return once.sort((a, b) => Number(!a.file) - Number(!b.file)).slice(0, CORRECTIONS_NAMED);
  },
};

export const migration: Rule = {
  id: 'migration',
  description: 'A migration was added, changed or deleted.',
  level: 'warning',
  check: ({ files }) =>
    files
      .filter(({ category }) => category === 'migration')
      .map((file) => {
        const what =
          file.status === 'added'
            ? 'A migration was added.'
            : `An existing migration was ${file.status}.`;
        return { file, message: what };
      }),
};

export const configChanged: Rule = {
  id: 'config-changed',
  isQuiet: true,
  description: 'Configuration or infrastructure changed.',
  level: 'note',
  check: ({ files }) =>
    files
      .filter(({ category }) => category === 'config' || category === 'infra')
      .map((file) => ({
        file,
        message: `${file.category === 'infra' ? 'Infrastructure' : 'Configuration'} changed.`,
      })),
};

export const largeChange: Rule = {
  id: 'large-change',
  isQuiet: true,
  description: `More than ${MANY_FILES} files or ${MANY_LINES} lines changed.`,
  level: 'note',
  check({ files }) {
    // Nobody reads a lock file.
    const read = files.filter(({ category, isGenerated }) => category !== 'deps' && !isGenerated);
    const lines = read.reduce((sum, file) => sum + sizeOf(file), 0);
    if (read.length <= MANY_FILES && lines <= MANY_LINES) return [];
    return [
      {
        message: `This is a large change: ${counted(lines, 'line')} in ${counted(read.length, 'file')}.`,
      },
    ];
  },
};

export const hotFile: Rule = {
  id: 'hot-file',
  isQuiet: true,
  description: `At least ${HOT_SESSIONS} other sessions changed a file within ${HOT_DAYS} days.`,
  level: 'note',
  check({ files, others, time }) {
    const recent = others.filter(({ end }) => time - Date.parse(end) < HOT_DAYS * 24 * 60 * 60_000);
    return files
      .filter(({ category, status }) => category === 'source' && status === 'changed')
      .map((file) => ({
        file,
        sessions: recent.filter((record) => record.files.includes(file.oldPath)).length,
      }))
      .filter(({ sessions }) => sessions >= HOT_SESSIONS)
      .sort((a, b) => b.sessions - a.sessions)
      .slice(0, HOT_FILES_NAMED)
      .map(({ file, sessions }) => ({
        file,
        message: `At least ${sessions} other sessions changed this file within ${HOT_DAYS} days.`,
      }));
  },
};

export function sizeOf({ added, removed }: ReviewedFile): number {
  return added.length + removed.length;
}
