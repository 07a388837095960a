import { spawnSync } from 'node:child_process';
import { CLONE_FILES, HOME_FILES } from '../../src/store/local-files.js';

const PLACES = [
  { folder: /\.git\/(?:modules\/[^/]+\/)?backstory\/(.+)/, names: Object.keys(CLONE_FILES) },
  { folder: /\/\.backstory\/(.+)/, names: Object.keys(HOME_FILES) },
];

/** The files below a folder that lie in a place of Backstory's, and that its register lacks. */
export function unregisteredFiles(root) {
  const search = [root, '-name', 'objects', '-prune', '-o', '-path', '*backstory/*', '-type', 'f'];
  const { stdout } = spawnSync('find', [...search, '-print0'], {
    encoding: 'utf8',
    maxBuffer: 1e9,
  });
  return stdout.split('\0').filter((path) => {
    const place = PLACES.find(({ folder }) => folder.test(path));
    // A write that was killed leaves its file under a temporary name.
    const name = place?.folder.exec(path)[1].replace(/\.\d+\.tmp$/, '');
    const fits = (known) => (known.endsWith('/') ? `${name}/`.startsWith(known) : name === known);
    return place && !place.names.some(fits);
  });
}
