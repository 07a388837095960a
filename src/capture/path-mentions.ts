import { isWindowsPath } from '../base/portable-paths.js';

/** Replaces the folders in a text by their short names, `.` or `~`. Paths are normalised. */
export function mentionReplacer(folders: ReadonlyMap<string, string>): (text: string) => string {
  // Longest first, because one may lie inside another.
  const paths = [...folders.keys()]
    .filter((path) => !/^(?:[A-Z]:)?\/?$/.test(path))
    .sort((a, b) => b.length - a.length);
  if (paths.length === 0) return (text) => text;
  const isWindows = paths.some(isWindowsPath);
  const slash = isWindows ? SLASH : '/';
  const spellings = paths.map((path) => `(${isWindowsPath(path) ? onWindows(path) : exact(path)})`);
  const mention = new RegExp(
    String.raw`(?<![\w./~-])(?:${spellings.join('|')})(${slash}(?=[\w.])|(?![\w.-]))`,
    'g',
  );
  const shortened = (_: string, ...groups: unknown[]) => {
    const name = folders.get(paths[groups.findIndex(Boolean)] ?? '') ?? '';
    const after = String(groups[paths.length]);
    return name === '.' && after ? '' : name + after;
  };
  return (text) => (isWindows || text.includes('/') ? text.replace(mention, shortened) : text);
}

/** JSON and many programs' messages double a backslash. */
const SLASH = String.raw`(?:/|\\{1,2})`;

function exact(path: string): string {
  const forms = new Set([path, path.normalize('NFD')]);
  return [...forms].map((form) => form.replace(/[^\w/]/g, '\\$&')).join('|');
}

/** In any case, with either slash, and as Git Bash, WSL and URLs name a drive. */
function onWindows(path: string): string {
  const inAnyCase = (text: string) =>
    text.replace(/[^]/g, (character) => {
      if (character === '/') return SLASH;
      if (character === ' ') return '(?: |%20)';
      const cases = character.toLowerCase() + character.toUpperCase();
      return `[${cases.replace(/\W/g, '\\$&')}]`;
    });
  if (path.startsWith('/')) return inAnyCase(path);
  const letter = inAnyCase(path.charAt(0));
  const drive = `(?:file:///|/)?${letter}(?::|%3[Aa])|(?:/cygdrive|/mnt)?/${letter}`;
  return `(?:${drive})${inAnyCase(path.slice(2))}`;
}
