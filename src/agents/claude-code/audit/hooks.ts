import { asArray, asObject, asString, type JsonObject } from '../../../base/json.js';
import type { HookSetting } from '../../settings-audit.js';
import type { PluginLayer } from './plugins.js';
import { isSet, managedIn, type Layer } from './sources.js';

/** The hooks of every scope add up. */
export function hooksIn(
  settings: readonly Layer[],
  plugins: readonly PluginLayer[],
): HookSetting[] {
  const managed = managedIn(settings);
  const whyOff = (scope: string) => {
    if (isSet(scope === 'managed' ? managed : settings, 'disableAllHooks'))
      return 'disableAllHooks is set';
    const isShutOut = scope !== 'managed' && isSet(managed, 'allowManagedHooksOnly');
    return isShutOut ? 'only managed hooks count' : undefined;
  };
  const layers: (Layer & { root?: string })[] = [...settings, ...plugins];
  return layers.flatMap(({ origin, values, root }) =>
    Object.entries(asObject(values.hooks)).flatMap(([event, groups]) =>
      asArray(groups)
        .flatMap((group) => handlersOf(asObject(group)))
        .map((hook) => ({
          ...origin,
          event,
          ...hook,
          pluginRoot: root,
          inactive: whyOff(origin.scope),
        })),
    ),
  );
}

function handlersOf({ matcher, hooks }: JsonObject) {
  return asArray(hooks).map((hook) => {
    const { type, command, args, url, prompt, tool } = asObject(hook);
    // With `args` no shell reads the command, so each is one word.
    const line = Array.isArray(args)
      ? [command, ...asArray(args)].map((word) => JSON.stringify(word)).join(' ')
      : command;
    return {
      matcher: matcher === '*' ? null : (asString(matcher) ?? null),
      type: asString(type) ?? 'command',
      runs: asString(line ?? url ?? prompt ?? tool) ?? '',
    };
  });
}
