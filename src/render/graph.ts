import { posix } from 'node:path';
import { nameOf } from '../base/identity.js';
import { counted, oneLine } from '../base/text.js';
import type { Graph } from '../insight/graph.js';
import { reportWidth, rightAligned } from './charts.js';
import { columns, section } from './layout.js';
import type { Output } from './output.js';
import { pieceLines, varyingIn } from './pieces.js';

const ROWS_SHOWN = 10;
const WORK_SHOWN = 5;
const LONGEST_PATH = 44;

export function graphLines(graph: Graph, { colours, width: available }: Output): string[] {
  if (graph.sessions === 0) return ['No session matches.'];
  const width = reportWidth(available) - 2;
  const table = (title: string, titles: string[], rows: string[][], ...numeric: number[]) => {
    const [heading = '', ...lines] = columns(
      rightAligned([titles, ...rows.slice(0, ROWS_SHOWN)], ...numeric),
      width,
    );
    return section(colours.bold(title), rows.length > 0 ? [colours.dim(heading), ...lines] : []);
  };
  const hot = graph.hotFiles.map(({ path, sessions, people, lastWork = '' }) => [
    String(sessions),
    String(people),
    fromEnd(path, Math.min(LONGEST_PATH, width / 2 - 10)),
    lastWork,
  ]);
  const varying = varyingIn(graph.work);
  const isByTrouble = graph.workOrder === 'trouble';
  const work = graph.work.slice(0, isByTrouble ? WORK_SHOWN : ROWS_SHOWN).flatMap((piece) => {
    const trouble = `${counted(piece.errors, 'failure')}, ${counted(piece.corrections, 'correction')}`;
    return pieceLines(piece, { varying, colours, width, note: isByTrouble ? trouble : undefined });
  });
  const together = graph.together.map(({ a, b, sessions, share }) => {
    const second = posix.dirname(a) === posix.dirname(b) ? posix.basename(b) : b;
    return [
      String(sessions),
      `${Math.round(share * 100)}%`,
      `${fromEnd(a, width - 20 - Math.min(second.length, width / 3))} + ${fromEnd(second, width / 3)}`,
    ];
  });
  const trouble = graph.trouble.map(({ folder, sessions, errors, corrections }) => [
    ...[sessions, errors, corrections].map(String),
    fromEnd(folder, width - 34),
  ]);
  const workers = graph.workers.map(({ author, agent, sessions, folders }) => [
    String(sessions),
    oneLine(nameOf(author), 20),
    agent,
    oneLine(folders.join(', ')),
  ]);
  return [
    `From ${counted(graph.sessions, 'session')}.`,
    ...table('Hot files', ['SESSIONS', 'PEOPLE', 'FILE', 'LAST CHANGED FOR'], hot, 0, 1),
    ...table('Files that change together', ['SESSIONS', 'SHARE', 'FILES'], together, 0, 1),
    ...table(
      'Where failures and corrections cluster',
      ['SESSIONS', 'FAILURES', 'CORRECTIONS', 'FOLDER'],
      trouble,
      0,
      1,
      2,
    ),
    ...section(
      colours.bold(isByTrouble ? 'The work with most trouble' : 'The newest work there'),
      work,
    ),
    ...table('Who worked where', ['SESSIONS', 'PERSON', 'AGENT', 'MOSTLY IN'], workers, 0),
  ];
}

/** A path says most at its end. */
function fromEnd(path: string, room: number): string {
  const text = oneLine(path);
  const length = Math.max(12, Math.floor(room));
  return text.length <= length ? text : `…${text.slice(1 - length)}`;
}
