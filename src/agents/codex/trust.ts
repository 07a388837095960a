/** Codex runs a project's hook once the user's config trusts both the project and that very hook. */
import { createHash } from 'node:crypto';
import { join, normalize } from 'node:path';
import { asArray, asObject, type JsonObject } from '../../base/json.js';
import { isHookCommand } from '../hook-command.js';
import type { AgentSetup, Checkout } from '../hook-setup.js';
import { objectsIn } from '../json-file.js';
import { foldedOn } from '../settings/folder-names.js';
import { readConfig, userConfig } from './config-file.js';
import { codexHome } from './home.js';

const STEP =
  'Start codex here, trust the folder, and trust the hooks in the review that it shows (or under /hooks).';
const PERSONAL_STEP =
  'Start codex, and trust the hooks in the review that it shows (or under /hooks).';

export const trust: AgentSetup['trust'] = {
  step: STEP,
  endsWithChange: true,
  missing(checkout) {
    const config = readConfig(userConfig());
    const message = folderProblem(checkout, config) ?? hooksProblem(hooksPath(checkout), config);
    return message === undefined ? undefined : { message, fix: STEP };
  },
  personal: {
    step: PERSONAL_STEP,
    missing() {
      const message = hooksProblem(personalHooksPath(), readConfig(userConfig()));
      return message === undefined ? undefined : { message, fix: PERSONAL_STEP };
    },
  },
};

/** A linked worktree uses the main checkout's hooks, and their trust. */
export function hooksPath({ mainWorkTree }: Checkout): string {
  return join(mainWorkTree, '.codex', 'hooks.json');
}

export function personalHooksPath(): string {
  return join(codexHome(), 'hooks.json');
}

function folderProblem(checkout: Checkout, config: JsonObject): string | undefined {
  const level = [checkout.workTree, checkout.mainWorkTree]
    .map((folder) => entryAt(config.projects, normalize(folder)).trust_level)
    .find(Boolean);
  return level === 'trusted' ? undefined : 'Codex does not trust this folder, so it runs no hooks.';
}

/** Of a table whose keys begin with paths. */
function entryAt(table: unknown, key: string): JsonObject {
  const folded = (path: string) => foldedOn(['win32'], path);
  const found = Object.entries(asObject(table)).find(([each]) => folded(each) === folded(key));
  return asObject(found?.[1]);
}

function hooksProblem(path: string, config: JsonObject): string | undefined {
  const states = asObject(config.hooks).state;
  const hooks = ourHooks(path);
  const skipped = hooks.filter(({ key, hash }) => {
    const { trusted_hash: trusted, enabled } = entryAt(states, key);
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

/**
 * As Codex computes it: over JSON with sorted names, in which a hook's defaults are filled in, and
 * which has only this system's command.
 */
function hashOf(event: string, matcher: unknown, { commandWindows, ...hook }: JsonObject): string {
  const command = (process.platform === 'win32' ? commandWindows : undefined) ?? hook.command;
  const fields = Object.entries({ async: false, ...hook, command }).sort(([a], [b]) =>
    a < b ? -1 : 1,
  );
  const identity = { event_name: event, hooks: [Object.fromEntries(fields)], matcher };
  return `sha256:${createHash('sha256').update(JSON.stringify(identity)).digest('hex')}`;
}
