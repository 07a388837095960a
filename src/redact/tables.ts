import { kindOf } from './assigned-secret.js';
import { lineStartOf, matchAt, type Rule } from './rule.js';
import { NAME_TRIGGERS, secrecyOf, type Secrecy } from './secret-names.js';
import type { SecretSpan } from './spans.js';
import { looksIssued, looksLikePassword, standsOut } from './stand-out.js';
import { isLiteral } from './value-shapes.js';

// A column under a secret's name: in what a database client or a CLI prints, in Markdown, in CSV,
// and in an INSERT.

interface Cell {
  start: number;
  text: string;
}

const BAR = /[|│┃║]/;
/** What a cell is, by the first of these borders that the heading holds. */
const LAYOUTS: [border: RegExp, cell: RegExp][] = [
  [BAR, /(?<=^|[|│┃║])[^|│┃║]*/g],
  [/\S\t/, /(?<=^|\t)[^\t]*/g],
  [/\S,\S/, /(?<=^|,)(?:"[^"]*"|[^,]*)/g],
  [/\S;\S/, /(?<=^|;)(?:"[^"]*"|[^;]*)/g],
  [/\S {2}/, /\S+(?: \S+)*/g],
];
const ENDS_A_HEADING = /[\w-]{1,60}["*`]{0,2}(?: {2}| ?[|│┃║]|\t|[,;]["\w]|\r?\n)/y;
const HEADINGS = /^[-+]?[\w \t|│┃║,;"*`()/.#-]+$/;
const RULER = /^[-+=:| \t\u2500-\u257f]{3,}$/;
const A_REMARK = /^(?:required|optional|string|default|[a-z]+ed|[A-Z][a-z]+)$/;
const MAX_LINE = 1000;

function cellsOf(line: string, offset: number, cell: RegExp): Cell[] {
  // A patch's sign is no cell.
  const unsigned = line.replace(/^[-+]/, ' ');
  return Array.from(unsigned.matchAll(cell), ({ 0: framed, index }) => {
    const text = framed.trim().replace(/^(["'`]|\*\*)(.*)\1$/, '$2');
    return { start: offset + index + framed.indexOf(text), text };
  });
}

function lineFrom(text: string, start: number): string {
  return matchAt(/[^\n]*/y, text, start)?.[0] ?? '';
}

/** In a table that is surely one, a password may be a plain word. */
function hideCell(name: string, secrecy: Secrecy, cell: Cell, isSure: boolean): SecretSpan[] {
  const { start, text } = cell;
  const isPassword = isSure ? /^\S{6,}$/.test(text) && !A_REMARK.test(text) : standsOut(text);
  const isSecret = looksIssued(text) || (secrecy === 'password' && isPassword);
  const isChosenToken = secrecy === 'token' && isSure && looksLikePassword(text);
  if (!(isSecret || isChosenToken) || !isLiteral(text)) return [];
  return [{ start, end: start + text.length, kind: kindOf(name, secrecy) }];
}

/** A column of "secret" or "token" may also list their names, so those must look issued. */
function secrecyOfColumn(heading: string): Secrecy | undefined {
  const secrecy = /^keys?$/i.test(heading) ? undefined : secrecyOf(heading);
  return secrecy === 'password' && /secret/i.test(heading) ? 'token' : secrecy;
}

function findColumns(text: string, at: number, findings: SecretSpan[]): number {
  if (!matchAt(ENDS_A_HEADING, text, at)) return at;
  const start = lineStartOf(text, at, MAX_LINE);
  const line = lineFrom(text, start);
  const lineEnd = start + line.length;
  if (line.length > MAX_LINE || !HEADINGS.test(line.trimEnd())) return lineEnd;
  const isRuled = RULER.test(lineFrom(text, lineEnd + 1).trimEnd());
  const layout =
    LAYOUTS.find(([border]) => border.test(line)) ?? (isRuled ? LAYOUTS[0] : undefined);
  if (!layout) return lineEnd;

  const headings = cellsOf(line, start, layout[1]);
  const secrecies = headings.map((heading) => secrecyOfColumn(heading.text));
  if (!secrecies.some(Boolean)) return lineEnd;
  let end = lineEnd;
  while (end < text.length) {
    const row = lineFrom(text, end + 1);
    if (!RULER.test(row.trimEnd())) {
      const cells = cellsOf(row, end + 1, layout[1]);
      if (cells.length !== headings.length || row.trim() === '') break;
      cells.forEach((cell, column) => {
        const secrecy = secrecies[column];
        const name = headings[column]?.text ?? '';
        if (secrecy) findings.push(...hideCell(name, secrecy, cell, isRuled));
      });
    }
    end += row.length + 1;
  }
  return end;
}

const INSERT = /insert into [\w."`[\]]{1,100}\s{0,40}\(([^()]{1,1000})\)[-+\s]{0,40}values/iy;
const SQL_VALUE = String.raw`(?:'(?:[^'\n]|''){0,1000}'(?!')|\([^()]{0,200}\)|[^,()'])`;
const ROW = new RegExp(String.raw`[-+\s,]{0,60}\(((?:${SQL_VALUE}|,){1,2000})\)`, 'y');
const ROW_CELL = new RegExp(`${SQL_VALUE}+`, 'g');

function findInserted(text: string, at: number, findings: SecretSpan[]): number {
  const insert = matchAt(INSERT, text, at);
  if (!insert) return at;
  const names = (insert[1] ?? '').split(',');
  const secrecies = names.map(secrecyOfColumn);
  let end = at + insert[0].length;
  if (!secrecies.some(Boolean)) return end;
  for (let row = matchAt(ROW, text, end); row; row = matchAt(ROW, text, end)) {
    const values = row[1] ?? '';
    end += row[0].length;
    cellsOf(values, end - values.length - 1, ROW_CELL).forEach((cell, column) => {
      const secrecy = secrecies[column];
      const isString = text[cell.start - 1] === "'";
      if (secrecy && isString) findings.push(...hideCell(names[column] ?? '', secrecy, cell, true));
    });
  }
  return end;
}

export const TABLE_RULES: Rule[] = [
  { triggers: NAME_TRIGGERS, apply: findColumns },
  { triggers: ['insert into '], apply: findInserted },
];
