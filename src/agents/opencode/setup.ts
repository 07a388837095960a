import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../../base/private-files.js';
import { MCP_SERVER, PROGRAM, type AgentSetup } from '../hook-setup.js';
import { serverEntry } from '../settings/common-shapes.js';
import { ownFile } from '../settings/own-file.js';
import { PLUGIN, PLUGIN_SIGN } from './plugin.js';

const SERVER_COMMAND = [MCP_SERVER.command, ...MCP_SERVER.args];

export const setup: AgentSetup = {
  title: 'OpenCode',
  signs: { program: 'opencode', inCheckout: ['.opencode', 'opencode.json', 'opencode.jsonc'] },
  skipsSharedInSubdirectories: false,
  troubleshooting: 'Start OpenCode again, and without --pure, which skips plugins.',
  files: (_scope, { workTree }) => [
    ownFile(join(workTree, '.opencode', 'plugins', `${PROGRAM}.js`), PLUGIN, PLUGIN_SIGN),
  ],
  mcp: {
    file: ({ workTree }) => ({
      path: settingsPath(workTree),
      allowsComments: true,
      ...serverEntry('mcp', { type: 'local', command: SERVER_COMMAND }),
    }),
    command: `opencode mcp add ${PROGRAM} -- ${SERVER_COMMAND.join(' ')}`,
  },
};

/** OpenCode reads both files. The server stays in the one that it was first put in. */
function settingsPath(workTree: string): string {
  const plain = join(workTree, 'opencode.json');
  const commented = join(workTree, 'opencode.jsonc');
  return existsSync(commented) && !readIfPresent(plain)?.includes(`"${PROGRAM}"`)
    ? commented
    : plain;
}
