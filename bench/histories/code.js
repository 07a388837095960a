// The code of a generated history. A statement knows which session wrote it, however it is laid out.
import { codeLines, identifier } from '../generate/text.js';

const WIDTH = 70;
const BOILERPLATE = [
  ['import { logger } from "../logger.js";'],
  ['import { readFile } from "node:fs/promises";'],
  ['  if (!request.user) {', '    throw new UnauthorizedError("Sign in first");', '  }'],
  ['  } catch (error) {', '    logger.error(error);', '    throw error;', '  }'],
  ['  const connection = await pool.connect();', '  await connection.query("begin");'],
  ['  expect(response.status).toBe(200);'],
  ['  // eslint-disable-next-line no-await-in-loop'],
  ['  return response.json({ ok: true });'],
];

/** Real code, with lines that everyone in the project writes. */
export function someCode(random, size) {
  const lines = codeLines(random, size).filter((line) => line.length < 200);
  for (let left = Math.ceil(size / 8); left > 0; left--) {
    if (!random.chance(0.5)) continue;
    lines.splice(random.below(lines.length + 1), 0, ...random.pick(BOILERPLATE));
  }
  if (size < 5) return lines;
  return [`export async function ${identifier(random)}(request, response) {`, ...lines, '}', ''];
}

/** `owner` is a session's id, or null for a person. */
export function statementsOf(lines, owner) {
  return lines.map((text) => ({ text, owner }));
}

export function namesIn(text) {
  return text.match(/\b[a-zA-Z]{5,}\b/g) ?? [];
}

/** The line with one name changed. */
export function tweaked(random, text) {
  const name = random.pick(namesIn(text));
  return name ? text.replace(name, identifier(random)) : `${text} // ${identifier(random)}`;
}

/** Other quotes and indentation, no semicolons, and long calls and conditions broken up. */
function formatted(text) {
  const indent = /^ */.exec(text)[0].repeat(2);
  const code = text.trim().replaceAll('"', "'").replace(/;$/, '');
  if (indent.length + code.length <= WIDTH) return [indent + code];
  const call = /^([^(]*\()(.*, .*)(\)[^)]*)$/.exec(code);
  if (!call) return code.split(/ (?=&& |\|\| |\? )/).map((part) => indent + part);
  const [, opening, list, closing] = call;
  const items = list.split(', ').map((item) => `${indent}    ${item},`);
  return [indent + opening, ...items, indent + closing];
}

/** Each line of the file, with the statement that it is part of. */
export function linesOf({ statements, isFormatted }) {
  return statements.flatMap((statement) =>
    (isFormatted ? formatted(statement.text) : [statement.text]).map((text) => ({
      text,
      statement,
    })),
  );
}

export function textOf(file) {
  return linesOf(file)
    .map(({ text }) => `${text}\n`)
    .join('');
}

/** Files by a number that outlasts renames. A change gives a new tree, and can be replayed on any. */
export function applied(tree, { id, removed = [], added = [], after, ...properties }) {
  const file = tree.get(id) ?? { statements: [] };
  const anchor = file.statements.indexOf(removed[0] ?? after);
  const statements = file.statements
    .toSpliced(anchor < 0 ? file.statements.length : anchor + 1, 0, ...added)
    .filter((statement) => !removed.includes(statement));
  return new Map(tree).set(id, { ...file, ...properties, statements });
}
