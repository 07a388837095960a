import { isSecretFile } from '../redact/secret-files.js';
import { wordSet } from '../text.js';
import { joinPath } from './paths.js';
import type { Segment, Word } from './segment.js';

const MAX_PATH = 1000;
const WRITES =
  /\bopen\([^\n]{1,200}?,\s{0,9}(?:mode ?= ?)?\\?["'][wax>]|\.(?:write|append)\w{0,12}\(|(?:write|append)File|file_put_contents|set_key\(|(?:Set|Add)-Content|Out-File|\btee |\bsed -i|[\s"']>>? ?[\w"'.~/$]/;
/** Their texts are messages, or are output, whose way is followed by redirects. */
const WRITE_NOTHING = wordSet('git gh glab echo printf cat tee grep rg');
const SETS_IN_PLACE = /^(?:set|--set|-i|--inplace|--in-place|-replace)$/;
export const INTERPRETERS = wordSet('node bun deno tsx python ruby perl php');
/** A file as a script names it: in quotes, or by a variable. */
const FILE = String.raw`("[^"\n]{1,300}"|'[^'\n]{1,300}'|\$?\w{1,60})`;
const WRITTEN_FILES = [
  String.raw`\bopen\(\s{0,9}${FILE},\s{0,9}(?:mode ?= ?)?["'][wax]`,
  String.raw`\b(?:(?:write|append)File(?:Sync)?|file_put_contents|(?:File|Bun)\.write)\(\s{0,9}${FILE},`,
  String.raw`(?<![\w$])${FILE}\)?\.write_(?:text|bytes)\(`,
].map((source) => new RegExp(source, 'g'));
const ASSIGNED_FILE =
  /(?<![\w$])(\$?\w{1,60}) ?= ?(?:(?:pathlib\.)?Path\()?["']([^"'\n]{1,300})["']/g;

/** The files of secrets that a text names, in any language. */
export function secretFilesIn(text: string): string[] {
  const words = text.split(/[\s'"`(),;=@<>]+/).map((word) => word.replace(/\\$/, ''));
  return words.filter((word) => word !== '' && word.length <= MAX_PATH && isSecretFile(word));
}

/** The files that a script visibly writes. */
function filesWrittenBy(script: string): string[] {
  const named = WRITTEN_FILES.flatMap((call) => [...script.matchAll(call)]);
  const assigned = named.length > 0 ? [...script.matchAll(ASSIGNED_FILE)] : [];
  return named.flatMap(([, file = '']) =>
    /^["']/.test(file)
      ? file.slice(1, -1)
      : assigned.flatMap(([, variable, path = '']) => (variable === file ? path : [])),
  );
}

/** Words that hold what a program puts into files by means of its own. */
export function scriptWrites(segment: Segment): { paths: string[]; places: Word[] }[] {
  const { program, args, words, heredoc } = segment;
  if (WRITE_NOTHING.has(program)) return [];
  const texts = heredoc ? [...words, heredoc] : words;
  const written = INTERPRETERS.has(program)
    ? texts.flatMap(({ value }) => filesWrittenBy(value))
    : [];
  const paths = [
    ...texts.flatMap(({ value }) => secretFilesIn(value)),
    ...written.map((path) => joinPath(segment.directory, path) ?? path),
  ];
  if (paths.length === 0) return [];

  const setter = args.findIndex((arg) => SETS_IN_PLACE.test(arg));
  if (setter >= 0 && /^(?:yq|dasel|crudini|dotenvx?|plutil|sops)$/.test(program)) {
    return [
      { paths, places: words.slice(setter + 1).filter(({ value }) => !paths.includes(value)) },
    ];
  }
  const isPatch = (word: Word) => program === 'patch' && word === heredoc;
  const places = texts.filter((word) => WRITES.test(word.value) || isPatch(word));
  // The content of `ssh host 'cat > .env' <<EOF` and of `dd of=.env <<EOF`.
  const takesInput = places.length > 0 || /^(?:dd|sponge|install|cp)$/.test(program);
  if (heredoc && takesInput) places.push(heredoc);
  return places.length > 0 ? [{ paths, places }] : [];
}
