import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { skipUnlessRequired } from './skip.js';

/** The first release, which wrote format 1. */
const RELEASE = '4f68389';
const root = join(import.meta.dirname, '..', '..');
const home = join(root, '.tools', `release-${RELEASE}`);

/** The same directory as seen by someone who has not upgraded: `backstory` is the released program. */
export function onRelease(repo, context) {
  if (!fs.existsSync(home)) build(context);
  const bin = repo.world.folder('released-bin');
  const link = join(bin, 'backstory');
  if (!fs.existsSync(link)) fs.symlinkSync(join(home, 'dist', 'backstory.cjs'), link);
  return repo.withEnv({ PATH: `${bin}:${repo.world.env.PATH}` });
}

function build(context) {
  const files = ['src', '.build.js', 'package.json', 'tsconfig.json'];
  const archive = spawnSync('git', ['archive', RELEASE, ...files], { cwd: root, maxBuffer: 1e9 });
  if (archive.status !== 0) skipUnlessRequired(context, `this clone lacks commit ${RELEASE}`);
  fs.mkdirSync(dirname(home), { recursive: true });
  const folder = fs.mkdtempSync(`${home}-`);
  execFileSync('tar', ['-x', '-C', folder], { input: archive.stdout });
  execFileSync(process.execPath, [join(folder, '.build.js')]);
  try {
    fs.renameSync(folder, home);
  } catch (error) {
    // Another test file may have built it meanwhile.
    if (!fs.existsSync(home)) throw error;
    fs.rmSync(folder, { recursive: true });
  }
}
