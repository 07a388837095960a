import { wordSet } from '../../base/text.js';
import { isSecretFile } from '../../redact/secret-files.js';
import { joinPath } from '../paths.js';
import type { Segment, Word } from '../segment.js';
import { filesWrittenBy } from './script-files.js';

const MAX_PATH = 1000;
const WRITES =
  /\bopen\([^\n]{1,200}?,\s{0,9}(?:mode ?= ?)?\\?["'][wax>]|\.(?:write|append)\w{0,12}\(|(?:write|append)File|file_put_contents|set_key\(|(?:Set|Add)-Content|Out-File|\btee |\bsed -i|[\s"']>>? ?[\w"'.~/$]/;
/** Their texts are messages, or are output, whose way is followed by redirects. */
const WRITE_NOTHING = wordSet('git gh glab echo printf cat tee grep rg');
const SETS_IN_PLACE = /^(?:set|--set|-i|--inplace|--in-place|-replace)$/;
export const INTERPRETERS = wordSet('node bun deno tsx python ruby perl php');

/** The files of secrets that a text names, in any language. */
export function secretFilesIn(text: string): string[] {
  const words = text.split(/[\s'"`(),;=@<>]+/).map((word) => word.replace(/\\$/, ''));
  return words.filter((word) => word !== '' && word.length <= MAX_PATH && isSecretFile(word));
}

/** Words that hold what a program puts into files by means of its own. */
export function scriptWrites(segment: Segment): { paths: string[]; places: Word[] }[] {
  const { program, args, words, heredoc } = segment;
  if (WRITE_NOTHING.has(program)) return [];
  const texts = heredoc ? [...words, heredoc] : words;
  const pathsIn = (text: string) =>
    INTERPRETERS.has(program)
      ? filesWrittenBy(text).map((path) => joinPath(segment.directory, path) ?? path)
      : secretFilesIn(text);
  const paths = texts.flatMap(({ value }) => pathsIn(value));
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
