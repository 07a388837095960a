/** Paths as any system writes them. A session may be read on another than it was recorded on. */
import { posix } from 'node:path';

/** `C:\x`, its long form `\\?\C:\x`, and `/c:/x` as editors take it from a URL. */
const DRIVE = /^(?:[\\/]{2}\?[\\/]|\/)?([A-Za-z]):(?=[\\/]|$)/;
/** Git writes `\\server\share` with forward slashes. */
const SHARE = process.platform === 'win32' ? /^[\\/]{2}(?=[^\\/])/ : /^\\\\(?=[^\\/])/;
/** Git Bash, Cygwin and WSL. */
const MOUNTED_DRIVE = /^(?:\/cygdrive|\/mnt)?\/([A-Za-z])(?=\/|$)/;

export function isWindowsPath(path: string): boolean {
  return DRIVE.test(path) || SHARE.test(path);
}

export function isAbsolutePath(path: string): boolean {
  return path.startsWith('/') || isWindowsPath(path);
}

/** Forward slashes and no trailing one, and a drive's letter as a capital. */
export function normalizePath(path: string): string {
  const tidy = (slashed: string) => posix.normalize(slashed).replace(/(?<=.)\/$/, '');
  if (!isWindowsPath(path)) return tidy(composed(path));
  const [drive = '', letter] = DRIVE.exec(path) ?? [];
  const start = letter ? `${letter.toUpperCase()}:` : '/';
  return start + tidy(`/${path.slice(drive.length).replaceAll('\\', '/')}`);
}

/** Each path starts at the one before, unless it is absolute. */
export function resolveFrom(directory: string, ...paths: readonly string[]): string {
  const step = (from: string, path: string) => {
    const native = isWindowsPath(from) ? onDrive(path) : path;
    return isAbsolutePath(native) ? native : `${from}/${native}`;
  };
  const resolved = paths.reduce(step, directory);
  // Only Windows would know `//server/share` for what it is.
  return SHARE.test(resolved) && !DRIVE.test(resolved) ? resolved : normalizePath(resolved);
}

/** On Windows, `/c/x` is `C:/x`. */
export function onDrive(path: string): string {
  return path.replace(MOUNTED_DRIVE, (_, letter: string) => `${letter.toUpperCase()}:`);
}

/** macOS may give `é` as two characters, which its git joins. Elsewhere they name another file. */
export function composed(path: string): string {
  return process.platform === 'darwin' ? path.normalize('NFC') : path;
}

/** Both are normalised. Windows disregards case. */
export function isWithin(root: string, path: string): boolean {
  const fold = (text: string) => (isWindowsPath(root) ? text.toLowerCase() : text);
  return fold(`${path}/`).startsWith(fold(root.endsWith('/') ? root : `${root}/`));
}
