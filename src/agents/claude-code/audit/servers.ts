import { join } from 'node:path';
import { asArray, asObject, asString } from '../../../base/json.js';
import type { ServerSetting } from '../../settings-audit.js';
import { firstWins, type Layer, type Sources } from './sources.js';

/** Managed ones shut out all others. Otherwise local wins over project, and that over user. */
export function serverLayersOf(sources: Sources): Layer[] {
  const { workTree, mainWorkTree } = sources.checkout;
  const managed = sources.read('managed', join(sources.managedFolder, 'managed-mcp.json'));
  const project = sources.read('project', join(workTree, '.mcp.json'));
  const user = sources.state();
  const projects = asObject(user.values.projects);
  const values = asObject(projects[workTree] ?? projects[mainWorkTree]);
  return [managed, { origin: { ...user.origin, scope: 'local' }, values }, project, user];
}

export function serversIn(layers: readonly Layer[], settings: readonly Layer[]): ServerSetting[] {
  const isExclusive = layers.some(
    ({ origin, values }) => origin.scope === 'managed' && values.mcpServers,
  );
  const local = layers.filter(({ origin }) => origin.scope === 'local');
  const names = (list: string) =>
    [...settings, ...local].flatMap(({ values }) => asArray(values[list]));
  const whyOff = (name: string, scope: string) => {
    if (isExclusive && scope !== 'managed') return 'only managed servers count';
    if (names('deniedMcpServers').some((each) => asObject(each).serverName === name))
      return 'denied';
    const isDeclined = scope === 'project' && names('disabledMcpjsonServers').includes(name);
    return isDeclined || names('disabledMcpServers').includes(name) ? 'switched off' : undefined;
  };
  const servers = layers.flatMap(({ origin, values }) =>
    Object.entries(asObject(values.mcpServers)).map(([name, given]): ServerSetting => {
      const { type, command, args, url, env, headers } = asObject(given);
      const words = [command, ...asArray(args)].flatMap((word) => asString(word) ?? []);
      return {
        ...origin,
        name,
        transport: asString(type) ?? (url ? 'http' : 'stdio'),
        runs: asString(url) ?? words.join(' '),
        variables: Object.keys(asObject(env)),
        headers: Object.keys(asObject(headers)),
        inactive: whyOff(name, origin.scope),
      };
    }),
  );
  // A plugin's servers have names of their own.
  return firstWins(servers, ({ name, scope, file }) => (scope === 'plugin' ? file + name : name));
}
