import { skipUnlessRequired } from './skip.js';

/** Puts the real `pwsh` on a world's PATH. .ci/run always provides one. */
export function usePowerShell(world, context) {
  const folder = process.env.BACKSTORY_TEST_POWERSHELL;
  if (!folder) skipUnlessRequired(context, 'BACKSTORY_TEST_POWERSHELL names no folder with pwsh');
  world.env.PATH = `${world.env.PATH}:${folder}`;
  Object.assign(world.env, { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' });
  return world;
}
