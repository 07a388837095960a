import { isGlob, pathMatcher } from './path-pattern.js';

/** A path, a folder or a glob, relative to the repository's root. */
export interface PathFilter {
  /** Every match is this path or lies under it. Empty for the root. */
  base: string;
  accepts: (path: string) => boolean;
}

/** `folder` is taken literally, and `pattern` starts from it. Only a bare glob fits at any depth. */
export function pathFilter(pattern: string, folder = ''): PathFilter {
  const names = pattern.split('/');
  const firstGlob = names.findIndex(isGlob);
  const base = [folder, ...(firstGlob < 0 ? names : names.slice(0, firstGlob))]
    .filter((part) => part !== '')
    .join('/');
  const prefix = folder === '' ? '' : `${folder}/`;
  const matches = pathMatcher(names.length === 1 && firstGlob === 0 ? pattern : `/${pattern}`);
  return {
    base,
    accepts: (path) =>
      path === base || (path.startsWith(prefix) && matches(path.slice(prefix.length))),
  };
}
