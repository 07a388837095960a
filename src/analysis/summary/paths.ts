import { wordSet } from '../../base/text.js';

/** Folders that tell how a project is laid out, not what the code in them is about. */
const LAYOUT_FOLDERS = wordSet(`
  src source sources lib libs app apps cmd internal pkg packages modules crates projects main bin
  include java kotlin scala groovy resources python js ts com org net io
  test tests spec specs __tests__ __mocks__ __snapshots__ testdata fixtures unit integration e2e
  components controllers models views services handlers helpers utils util common shared impl
  routes pages hooks features domain`);
const GENERIC_NAMES = wordSet('index main mod lib __init__ page route test tests');

/** The file's name without its folder and last extension. */
export function stemOf(path: string): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const dot = name.lastIndexOf('.');
  return dot > 0 ? name.slice(0, dot) : name;
}

export function hasGenericName(stem: string): boolean {
  return GENERIC_NAMES.has(stem);
}

/** The folders on a path that name a part of the product, outermost first. */
export function areasOf(path: string): string[] {
  // In a JVM package such as `com/acme/billing`, the second name is the company's.
  const folders = path
    .replace(/\/(?:java|kotlin|scala|groovy)\/(?:com|org|net|io)\/[^/]+\//, '/')
    .split('/');
  return folders
    .slice(0, -1)
    .map((folder) => folder.replace(/[._-](?:unit|integration)?tests?$/i, ''))
    .filter(
      (folder) =>
        /^(?!v\d+$)[\p{L}\p{N}]/u.test(folder) && !LAYOUT_FOLDERS.has(folder.toLowerCase()),
    );
}
