import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../../base/errors.js';
import { type JsonObject } from '../../../base/json.js';
import { listIfPresent, unlessMissing } from '../../../base/private-files.js';
import type { Checkout } from '../../hook-setup.js';
import type { Origin, SettingsSource } from '../../settings-audit.js';
import { JsonDocument } from '../../settings/json-document.js';
import { claudeHome, claudeStateFile } from '../home.js';
import { settingsPath } from '../setup.js';

export interface Layer {
  origin: Origin;
  values: JsonObject;
}

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/** Reads Claude Code's files, and keeps the list of those it has looked for. */
export class Sources {
  readonly seen: SettingsSource[] = [];

  constructor(
    readonly checkout: Checkout,
    readonly managedFolder = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code',
  ) {}

  /** Those that win come first. */
  settings(): Layer[] {
    const dropIns = join(this.managedFolder, 'managed-settings.d');
    const managed = [
      join(this.managedFolder, 'managed-settings.json'),
      ...listIfPresent(dropIns)
        .filter((name) => /^[^.].*\.json$/.test(name))
        .map((name) => join(dropIns, name)),
    ];
    const user = join(claudeHome(), 'settings.json');
    const project = settingsPath('shared', this.checkout);
    return [
      ...managed.reverse().map((file) => this.read('managed', file)),
      this.read('local', settingsPath('local', this.checkout)),
      // In the home folder they are one file.
      ...(project === user ? [] : [this.read('project', project)]),
      this.read('user', user),
    ];
  }

  /** The file that Claude Code keeps for itself, with the user's and each project's MCP servers. */
  state(): Layer {
    return this.read('user', claudeStateFile());
  }

  /** A file that Claude Code would ignore has no values. */
  read(scope: Origin['scope'], file: string): Layer {
    const origin = { scope, file };
    try {
      const values = valuesIn(file);
      if (values || scope !== 'plugin')
        this.seen.push({ ...origin, state: values ? 'read' : 'absent' });
      return { origin, values: values ?? {} };
    } catch (error) {
      this.seen.push({ ...origin, state: 'invalid', problem: messageOf(error) });
      return { origin, values: {} };
    }
  }
}

function valuesIn(file: string): JsonObject | undefined {
  const stats = unlessMissing(() => statSync(file));
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error(`${file} is not a file.`);
  const text = readFileSync(file, 'utf8');
  if (text.trim() === '') return {};
  const document = new JsonDocument(text, file);
  const line = document.firstLenientLine();
  if (line === undefined) return document.value;
  throw new Error(`${file}, line ${line}: there is a comment or a trailing comma.`);
}

/** The first layer that sets a switch decides it. */
export function isSet(layers: readonly Layer[], name: string): boolean {
  return layers.find(({ values }) => values[name] !== undefined)?.values[name] === true;
}

export function managedIn(layers: readonly Layer[]): Layer[] {
  return layers.filter(({ origin }) => origin.scope === 'managed');
}

/** Marks each that an earlier one of the same name overrides. */
export function firstWins<Item extends Origin & { inactive?: string }>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
): Item[] {
  return items.map((item) => {
    const winner = items.find((other) => !other.inactive && nameOf(other) === nameOf(item));
    if (item.inactive || !winner || winner === item) return item;
    return { ...item, inactive: `overridden by the ${winner.scope} settings` };
  });
}
