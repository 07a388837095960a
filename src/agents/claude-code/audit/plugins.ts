import { join } from 'node:path';
import { asObject, asString, isObject, parseJson } from '../../../base/json.js';
import { readIfPresent } from '../../../base/private-files.js';
import type { PluginSetting } from '../../settings-audit.js';
import { claudeHome } from '../home.js';
import { firstWins, type Layer, type Sources } from './sources.js';

/** What a plugin adds to the settings. */
export interface PluginLayer extends Layer {
  root: string;
}

export function pluginsIn(layers: readonly Layer[], sources: Sources) {
  const installed = installFolders(sources);
  const plugins = firstWins(
    layers.flatMap(({ origin, values }) =>
      Object.entries(asObject(values.enabledPlugins)).map(([name, enabled]): PluginSetting => ({
        ...origin,
        name,
        enabled: enabled !== false,
        installed: installed.has(name),
      })),
    ),
    ({ name }) => name,
  );
  const roots = plugins.flatMap(({ name, enabled, inactive }) =>
    enabled && !inactive ? (installed.get(name) ?? []) : [],
  );
  return {
    plugins,
    hookLayers: roots.flatMap((root) => partsOf(sources, root, 'hooks', 'hooks/hooks.json')),
    serverLayers: roots.flatMap((root) => partsOf(sources, root, 'mcpServers', '.mcp.json')),
  };
}

function installFolders({ checkout }: Sources): Map<string, string> {
  const list = readIfPresent(join(claudeHome(), 'plugins', 'installed_plugins.json'));
  const places: unknown[] = [undefined, checkout.workTree, checkout.mainWorkTree];
  const entries = Object.entries(asObject(asObject(parseJson(list ?? '')).plugins));
  return new Map(
    entries.flatMap(([name, installs]) => {
      const here = [installs]
        .flat()
        .map(asObject)
        .find(({ projectPath }) => places.includes(projectPath));
      const folder = asString(here?.installPath);
      return folder ? [[name, folder] as const] : [];
    }),
  );
}

/** From the usual file, and from the manifest, which holds them or names further files. */
function partsOf(sources: Sources, root: string, part: string, usualFile: string): PluginLayer[] {
  const file = join(root, '.claude-plugin', 'plugin.json');
  const declared = [asObject(parseJson(readIfPresent(file) ?? ''))[part]].flat();
  const files = [usualFile, ...declared.flatMap((each) => asString(each) ?? [])];
  const layers: Layer[] = [
    ...[...new Set(files.map((name) => join(root, name)))].map((each) =>
      sources.read('plugin', each),
    ),
    ...declared
      .filter(isObject)
      .map((values): Layer => ({ origin: { scope: 'plugin', file }, values })),
  ];
  return layers.map(({ origin, values }) => ({
    origin,
    root,
    values: { [part]: values[part] ?? values },
  }));
}
