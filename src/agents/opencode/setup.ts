import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { readIfPresent } from '../../base/private-files.js';
import type { Origin } from '../../config/personal-setup.js';
import { serverCommand } from '../hook-command.js';
import { FORMER_SERVER, PROGRAM, type AgentSetup, type SettingsFile } from '../hook-setup.js';
import { personalServerEntry, serverEntry } from '../settings/common-shapes.js';
import { ownFile } from '../settings/own-file.js';
import { PLUGIN_SIGN, pluginText } from './plugin.js';

export const setup: AgentSetup = {
  title: 'OpenCode',
  signs: { program: 'opencode', inCheckout: ['.opencode', 'opencode.json', 'opencode.jsonc'] },
  skipsSharedInSubdirectories: false,
  troubleshooting: 'Start OpenCode again, and without --pure, which skips plugins.',
  files: (_scope, { workTree }) => [pluginFile(join(workTree, '.opencode'), 'project')],
  personal: {
    hooks: (origin) => pluginFile(personalFolder(), origin),
    mcp: (origin) => ({
      path: settingsPath(personalFolder()),
      allowsComments: true,
      ...personalServerEntry('mcp', origin, (each) => localServer(serverCommand(each))),
    }),
  },
  mcp: {
    formerFile: ({ workTree }) => ({
      path: settingsPath(workTree),
      allowsComments: true,
      ...serverEntry('mcp', localServer(FORMER_SERVER)),
    }),
    command: `opencode mcp add ${PROGRAM} -- ${PROGRAM} mcp`,
  },
};

function personalFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode');
}

function pluginFile(folder: string, origin: Origin): SettingsFile {
  return ownFile(join(folder, 'plugins', `${PROGRAM}.js`), pluginText(origin), PLUGIN_SIGN);
}

function localServer({ command, args }: { command: string; args: string[] }) {
  return { type: 'local', command: [command, ...args] };
}

/** OpenCode reads both files. The server stays in the one that it was first put in. */
function settingsPath(folder: string): string {
  const plain = join(folder, 'opencode.json');
  const commented = join(folder, 'opencode.jsonc');
  return existsSync(commented) && !readIfPresent(plain)?.includes(`"${PROGRAM}"`)
    ? commented
    : plain;
}
