import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { PROJECT } from '../../test/support/scratch.js';

const MODULES =
  `git/repository git/fast-import git/refs events/session-key analysis/summary/summarize
  store/archive store/fold-rule store/folding store/layout store/turn-commits store/index/paths
  store/index/record store/index/tree store/index/update`.split(/\s+/);

/** The store's own code, built into `outfile`. */
export async function bundleStore(outfile) {
  const contents = MODULES.map((name) => `export * from './src/${name}.js';`).join('\n');
  const bundling = { bundle: true, platform: 'node', format: 'esm', packages: 'external' };
  await build({ stdin: { contents, resolveDir: PROJECT }, outfile, ...bundling });
  return import(pathToFileURL(outfile));
}
