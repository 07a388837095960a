/** Shapes that several agents' settings have in common. */
import { isDeepStrictEqual } from 'node:util';
import { asArray, asObject, type JsonObject } from '../../base/json.js';
import { PERSONAL_ORIGINS, type PersonalOrigin } from '../../config/personal-setup.js';
import { isHookCommand } from '../hook-command.js';
import {
  PROGRAM,
  type JsonPath,
  type JsonSettingsFile,
  type SettingsEntry,
} from '../hook-setup.js';

export const HOOKS_VERSION: SettingsEntry = { path: ['version'], as: 'default', value: 1 };

/**
 * Ours in `{hooks: {<event>: [{hooks: [{command}]}]}}`: whole groups, or single hooks where a group
 * also holds some of the user's.
 */
export function findHookGroups(settings: JsonObject): JsonPath[] {
  return Object.entries(asObject(settings.hooks)).flatMap(([event, groups]) =>
    asArray(groups).flatMap((group, position) => {
      const groupPath = ['hooks', event, position];
      const hooks = asArray(asObject(group).hooks);
      const ours = [...hooks.keys()].filter((at) => isHookCommand(asObject(hooks[at]).command));
      if (ours.length > 0 && ours.length === hooks.length) return [groupPath];
      return ours.map((at) => [...groupPath, 'hooks', at]);
    }),
  );
}

/**
 * Ours in `{version, hooks: {<event>: [{command}]}}`. The version counts as ours only where nothing
 * else is left to need it.
 */
export function findListedHooks(settings: JsonObject): JsonPath[] {
  const hooks = Object.entries(asObject(settings.hooks)).flatMap(([event, list]) =>
    asArray(list).map((hook, position) => ({
      hook: asObject(hook),
      path: ['hooks', event, position],
    })),
  );
  const ours = hooks
    .filter(({ hook }) => isHookCommand(hook.command ?? hook.bash))
    .map(({ path }) => path);
  const isAllOurs = ours.length > 0 && ours.length === hooks.length;
  return isAllOurs && 'version' in settings ? [HOOKS_VERSION.path, ...ours] : ours;
}

type ServerEntry = Pick<JsonSettingsFile, 'entries' | 'findOurs'>;

/** Our MCP server among those under `key`. An entry that was changed in any way is the user's own. */
export function serverEntry(
  key: string,
  value: JsonObject,
  alsoOurs: readonly JsonObject[] = [],
): ServerEntry {
  const path = [key, PROGRAM];
  return {
    entries: [{ path, as: 'property', value }],
    findOurs(settings) {
      const server = structuredClone(asObject(settings[key])[PROGRAM]);
      return [value, ...alsoOurs].some((ours) => isDeepStrictEqual(server, ours)) ? [path] : [];
    },
  };
}

/** The same in personal settings, where the entry of one origin replaces that of the other. */
export function personalServerEntry(
  key: string,
  origin: PersonalOrigin,
  valueFor: (origin: PersonalOrigin) => JsonObject,
): ServerEntry {
  return serverEntry(key, valueFor(origin), PERSONAL_ORIGINS.map(valueFor));
}
