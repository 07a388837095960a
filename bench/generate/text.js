// Real code and prose, from the pinned TypeScript package and Node's type definitions. Made-up
// words would compress, and pass through redaction, unlike anything that people write.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../../test/support/scratch.js';

const read = (path) => readFileSync(join(PROJECT, 'node_modules', path), 'utf8');

const CODE = read('typescript/lib/typescript.js').split('\n');
const NAMES = CODE.flatMap((line) => /^function ([a-zA-Z]{6,24})\(/.exec(line)?.[1] ?? []);
const PROSE = readdirSync(join(PROJECT, 'node_modules/@types/node'))
  .filter((name) => name.endsWith('.d.ts'))
  .map((name) => read(`@types/node/${name}`))
  .concat(read('typescript/lib/lib.dom.d.ts'))
  .flatMap((text) => text.match(/(?<=^ *\* )[A-Za-z].{50,}/gm) ?? [])
  .join(' ');

const FILE_COUNT = 5000;
const FOLDER_COUNT = 150;

export function prose(random, length) {
  const start = PROSE.indexOf(' ', random.below(PROSE.length - length - 200)) + 1;
  return PROSE.slice(start, start + length);
}

export function codeLines(random, count) {
  const start = random.below(CODE.length - count);
  return CODE.slice(start, start + count);
}

export function identifier(random) {
  return random.pick(NAMES);
}

/** The project's files, numbered from the most often changed. */
export function fileNumbered(rank) {
  const name = NAMES[(rank * 7) % NAMES.length];
  return `src/${NAMES[rank % FOLDER_COUNT]}/${name}${rank % 3 === 2 ? '.test' : ''}.js`;
}

/** A few files get most of the attention. */
export function someFile(random) {
  return fileNumbered(Math.floor(FILE_COUNT ** random.fraction()) - 1);
}

/** Lines from `makeLine`, until they are `length` characters long. */
export function linesUpTo(length, makeLine) {
  let text = '';
  while (text.length < length) text += `${makeLine()}\n`;
  return text;
}
