import { readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { CodeCache } from './code-cache.js';

type Wrapped = (module: { exports: unknown }, load: NodeJS.Require, folder: string) => void;

/**
 * As `require`, for a bundle beside this one, but without compiling what an earlier run compiled.
 * V8 compiles a function when it is first called, so each `purpose` has a cache of its own, which
 * is saved when a run succeeds.
 */
export function loadBundle(path: string, purpose: string, { maySave = true } = {}): unknown {
  const cache = new CodeCache(purpose, statSync(path));
  const cachedData = cache.read();
  // The build makes each bundle one function, in ASCII, so its text needs no decoding or joining.
  const source = readFileSync(path, 'latin1');
  const script = new Script(source, { filename: path, cachedData });
  if (maySave && (!cachedData || script.cachedDataRejected)) {
    process.once('exit', (status) => {
      if (status === 0) cache.write(() => script.createCachedData());
    });
  }
  const module = { exports: {} };
  (script.runInThisContext() as Wrapped)(module, require, dirname(path));
  return module.exports;
}
