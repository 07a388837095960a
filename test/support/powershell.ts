import { join } from 'node:path';
import { skipUnlessRequired } from './skip.js';

/** Puts PowerShell on the world's PATH, and returns its path. .ci/run always provides one. */
export function usePowerShell(world, context) {
  const folder = process.env.BACKSTORY_TEST_POWERSHELL;
  if (!folder)
    skipUnlessRequired(context, 'set BACKSTORY_TEST_POWERSHELL to a folder that has pwsh');
  world.env.PATH = `${world.env.PATH}:${folder}`;
  Object.assign(world.env, { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' });
  return join(folder, 'pwsh');
}
