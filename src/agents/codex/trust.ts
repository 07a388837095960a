/** Codex runs a project's hook once the user's config trusts both the project and that very hook. */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { asArray, asObject, type JsonObject } from '../../base/json.js';
import { isHookCommand, type Checkout, type Obstacle } from '../hook-setup.js';
import { objectsIn } from '../json-file.js';
import { readConfig } from './config-file.js';
import { codexHome } from './home.js';

export const TRUST_STEP =
  'Start codex here, trust the folder, and trust the hooks in the review that it shows (or under /hooks).';

/** A linked worktree uses the main checkout's hooks, and their trust. */
export function hooksPath({ mainWorkTree }: Checkout): string {
  return join(mainWorkTree, '.codex', 'hooks.json');
}

export function missingTrust(checkout: Checkout): Obstacle | undefined {
  const message = problemWith(checkout, readConfig(join(codexHome(), 'config.toml')));
  return message === undefined ? undefined : { message, fix: TRUST_STEP };
}

function problemWith(checkout: Checkout, config: JsonObject): string | undefined {
  const level = [checkout.workTree, checkout.mainWorkTree]
    .map((folder) => asObject(asObject(config.projects)[folder]).trust_level)
    .find(Boolean);
  if (level !== 'trusted') return 'Codex does not trust this folder, so it runs no hooks.';

  const states = asObject(asObject(config.hooks).state);
  const hooks = ourHooks(hooksPath(checkout));
  const skipped = hooks.filter(({ key, hash }) => {
    const { trusted_hash: trusted, enabled } = asObject(states[key]);
    return trusted !== hash || enabled === false;
  });
  if (skipped.length === 0) return undefined;
  const which = skipped.length < hooks.length && skipped.map(({ event }) => event).join(', ');
  return `Codex silently skips the hooks${which ? ` for ${which}` : ''}: they are not trusted as they now stand, or are switched off.`;
}

function ourHooks(path: string) {
  const [settings] = objectsIn(path);
  return Object.entries(asObject(settings?.hooks)).flatMap(([event, groups]) => {
    const name = event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
    return asArray(groups)
      .map(asObject)
      .flatMap(({ hooks, matcher }, group) =>
        asArray(hooks)
          .map(asObject)
          .flatMap((hook, position) => {
            if (!isHookCommand(hook.command)) return [];
            const key = `${path}:${name}:${group}:${position}`;
            return { event, key, hash: hashOf(name, matcher, hook) };
          }),
      );
  });
}

/** As Codex computes it: over JSON with sorted names, in which a hook's defaults are filled in. */
function hashOf(event: string, matcher: unknown, hook: JsonObject): string {
  const fields = Object.entries({ async: false, ...hook }).sort(([a], [b]) => (a < b ? -1 : 1));
  const identity = { event_name: event, hooks: [Object.fromEntries(fields)], matcher };
  return `sha256:${createHash('sha256').update(JSON.stringify(identity)).digest('hex')}`;
}
