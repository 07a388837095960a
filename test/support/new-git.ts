import { skipUnlessRequired } from './skip.js';

/** A folder with git 2.45 or newer, which reftable needs. .ci/run always provides one. */
export function useNewGit(world, context) {
  const folder = process.env.BACKSTORY_TEST_NEW_GIT;
  if (folder) world.env.PATH = `${world.bin}:${folder}:${world.env.PATH}`;
  const version = world.bare('probe.git').git('version');
  const [major, minor] = version.match(/\d+/g).map(Number);
  if (major === 2 && minor < 45)
    skipUnlessRequired(context, `${version} is too old; set BACKSTORY_TEST_NEW_GIT`);
  return world;
}
