import { homedir } from 'node:os';
import { join } from 'node:path';
import { asString } from '../../base/json.js';
import type { Origin } from '../../config/personal-setup.js';
import { serverCommand } from '../hook-command.js';
import { FORMER_SERVER, PROGRAM, type AgentSetup, type SettingsFile } from '../hook-setup.js';
import { personalServerEntry, serverEntry } from '../settings/common-shapes.js';
import { ownFile } from '../settings/own-file.js';
import { EXTENSION_SIGN, extensionText } from './extension.js';

/** Otherwise the model reaches a server's tools only from a script. */
const DIRECT = { exposure: 'direct' };

export function piHome(): string {
  return asString(process.env.PI_CODING_AGENT_DIR) ?? join(homedir(), '.pi', 'agent');
}

export const setup: AgentSetup = {
  title: 'Pi',
  signs: { program: 'pi', inCheckout: ['.pi'] },
  skipsSharedInSubdirectories: true,
  troubleshooting:
    'Pi loads the extension only in a project that it trusts: accept its dialog, or pass --approve.',
  files: (_scope, { workTree }) => [extensionFile(join(workTree, '.pi'), 'project')],
  personal: {
    hooks: (origin) => extensionFile(piHome(), origin),
    mcp: (origin) => ({
      path: join(piHome(), 'mcp.json'),
      allowsComments: false,
      ...personalServerEntry('mcpServers', origin, (each) => ({
        ...serverCommand(each),
        ...DIRECT,
      })),
    }),
  },
  mcp: {
    formerFile: ({ workTree }) => ({
      path: join(workTree, '.pi', 'mcp.json'),
      allowsComments: false,
      ...serverEntry('mcpServers', { ...FORMER_SERVER, ...DIRECT }),
    }),
    command: `pi mcp add ${PROGRAM} -- ${PROGRAM} mcp`,
  },
};

function extensionFile(folder: string, origin: Origin): SettingsFile {
  const path = join(folder, 'extensions', `${PROGRAM}.js`);
  return ownFile(path, extensionText(origin), EXTENSION_SIGN);
}
