import { asObject, asString } from '../../../base/json.js';
import type { Checkout } from '../../hook-setup.js';
import type { MergedSettings } from '../../settings-audit.js';
import { hooksIn } from './hooks.js';
import { permissionsIn } from './permissions.js';
import { pluginsIn } from './plugins.js';
import { serverLayersOf, serversIn } from './servers.js';
import { firstWins, Sources, type Layer } from './sources.js';

/** `hiddenValues` are those of variables and headers, which must show nowhere. */
export function mergedSettings(checkout: Checkout, managedFolder?: string) {
  const sources = new Sources(checkout, managedFolder);
  const layers = sources.settings();
  const ownServers = serverLayersOf(sources);
  const { plugins, hookLayers, serverLayers } = pluginsIn(layers, sources);
  const variables = layers.flatMap(({ origin, values }) =>
    Object.keys(asObject(values.env)).map((name) => ({ ...origin, name })),
  );
  const settings: MergedSettings = {
    sources: sources.seen,
    permissions: permissionsIn(layers),
    hooks: hooksIn(layers, hookLayers),
    mcpServers: serversIn([...ownServers, ...serverLayers], layers),
    environment: firstWins(variables, ({ name }) => name),
    plugins,
  };
  return { settings, hiddenValues: [...layers, ...ownServers, ...serverLayers].flatMap(valuesIn) };
}

function valuesIn({ values }: Layer): string[] {
  const servers = Object.values(asObject(values.mcpServers)).map(asObject);
  return [values.env, ...servers.flatMap(({ env, headers }) => [env, headers])]
    .flatMap((table) => Object.values(asObject(table)))
    .flatMap((value) => asString(value) ?? []);
}

/** The variables that Claude Code sets for a hook, and that stand for folders. */
export function hookVariables({ workTree }: Checkout, pluginRoot: string | undefined) {
  return { CLAUDE_PROJECT_DIR: workTree, CLAUDE_PLUGIN_ROOT: pluginRoot };
}
