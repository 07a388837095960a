import type { PromiseFsClient } from 'isomorphic-git';

/** As much of a file system as isomorphic-git needs to index and read packs. */
export function memoryFiles(files: Map<string, Uint8Array>): PromiseFsClient {
  const missing = () => Promise.reject(ABSENT);
  const namesIn = (folder: string) =>
    [...files.keys()]
      .filter((path) => path.startsWith(`${folder}/`))
      .map((path) => path.slice(folder.length + 1));
  const stat = (path: string) =>
    Promise.resolve({ isFile: () => files.has(path), isDirectory: () => !files.has(path) });
  return {
    promises: {
      readFile: (path: string) => (files.has(path) ? Promise.resolve(files.get(path)) : missing()),
      writeFile: (path: string, content: Uint8Array) => Promise.resolve(files.set(path, content)),
      readdir: (folder: string) => Promise.resolve(namesIn(folder)),
      stat,
      lstat: stat,
      unlink: missing,
      mkdir: missing,
      rmdir: missing,
      readlink: missing,
      symlink: missing,
    },
  };
}

const ABSENT = Object.assign(new Error('no such file'), { code: 'ENOENT' });
