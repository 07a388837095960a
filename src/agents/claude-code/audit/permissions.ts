import { homedir } from 'node:os';
import { asArray, asObject, asString } from '../../../base/json.js';
import { wordSet } from '../../../base/text.js';
import type { PermissionRule } from '../../settings-audit.js';
import { firstWins, isSet, managedIn, type Layer } from './sources.js';

const LISTS = {
  deny: 'deny',
  ask: 'ask',
  allow: 'allow',
  additionalDirectories: 'directory',
} as const;

/** Whatever follows these is run as a command, or as code. */
const RUNS_ANYTHING =
  wordSet(`bash sh zsh fish eval exec env sudo doas xargs ssh nohup timeout watch
  python python3 node deno bun ruby perl php npx bunx pnpx uvx pwsh powershell`);
const RUNS_WHAT_FOLLOWS =
  /^(uv run|npm exec|pnpm (exec|dlx)|yarn (exec|dlx)|docker (run|exec)|\S+ -[ce])$/;
const HARMS = new Map([
  ['rm', 'delete any file'],
  ['rm -rf', 'delete any file'],
  ['curl', 'send anything to any host'],
  ['wget', 'send anything to any host'],
  ['git', 'run any git command, a forced push included'],
  ['git push', 'push anywhere, by force too'],
  ['gh', 'do all that your GitHub account can'],
  ['docker', 'start any container, with any mount'],
]);
const EVERYWHERE = /^(\/\/|~\/?)(\*\*?(\/\*)?)?$/;

export function permissionsIn(layers: readonly Layer[]): PermissionRule[] {
  const managedOnly = isSet(managedIn(layers), 'allowManagedPermissionRulesOnly');
  const listed = Object.entries(LISTS).flatMap(([name, effect]) =>
    layers.flatMap(({ origin, values }) =>
      asArray(asObject(values.permissions)[name]).flatMap((entry): PermissionRule | [] => {
        const rule = asString(entry);
        if (!rule) return [];
        const isShutOut = managedOnly && origin.scope !== 'managed' && effect !== 'directory';
        const inactive = isShutOut ? 'only managed rules count' : undefined;
        return { ...origin, effect, rule, inactive, tooBroad: excessOf(effect, rule.trim()) };
      }),
    ),
  );
  return [...modesIn(layers), ...listed.map((rule) => unlessOutranked(rule, listed))];
}

function modesIn(layers: readonly Layer[]): PermissionRule[] {
  const permissions = layers.map(({ values }) => asObject(values.permissions));
  const isBypassOff = permissions.some((each) => each.disableBypassPermissionsMode === 'disable');
  const modes = layers.flatMap(({ origin }, position): PermissionRule | [] => {
    const rule = asString(permissions[position]?.defaultMode);
    if (!rule) return [];
    if (rule !== 'bypassPermissions') return { ...origin, effect: 'mode', rule };
    const inactive = isBypassOff ? 'that mode is disabled' : undefined;
    return { ...origin, effect: 'mode', rule, inactive, tooBroad: 'do anything' };
  });
  return firstWins(modes, () => 'mode');
}

/** Whatever its scope, a rule that denies comes before one that asks, and that before one that allows. */
function unlessOutranked(allowed: PermissionRule, all: readonly PermissionRule[]): PermissionRule {
  if (allowed.effect !== 'allow' || allowed.inactive) return allowed;
  const covering = [allowed.rule, partsOf(allowed.rule).tool];
  const stricter = all.find(
    ({ effect, rule, inactive }) =>
      !inactive && ['deny', 'ask'].includes(effect) && covering.includes(rule),
  );
  if (!stricter) return allowed;
  return { ...allowed, inactive: `a ${stricter.scope} "${stricter.effect}" rule comes first` };
}

function partsOf(rule: string): { tool: string; pattern: string } {
  const [, tool = rule, pattern = ''] = /^([^(]+)\((.*)\)$/s.exec(rule) ?? [];
  return { tool, pattern: pattern.trim() };
}

function excessOf(effect: PermissionRule['effect'], rule: string): string | undefined {
  if (effect === 'directory') {
    const isWhole = ['', '~', homedir()].includes(rule.replace(/\/$/, ''));
    return isWhole ? 'work in all of your files' : undefined;
  }
  if (effect !== 'allow') return undefined;
  const { tool, pattern } = partsOf(rule);
  const isUnlimited = /^(|:?\*|domain:\*)$/.test(pattern);
  if (tool === '*' || tool === 'mcp__*') return 'use every tool';
  if (tool === 'Bash' || tool === 'PowerShell')
    return isUnlimited ? 'run any command' : excessOfCommand(pattern);
  if (tool === 'WebFetch') return isUnlimited ? 'send anything to any host' : undefined;
  if (!isUnlimited && !EVERYWHERE.test(pattern)) return undefined;
  if (tool === 'Read') return 'read any file, your keys included';
  return tool === 'Edit' || tool === 'Write' ? 'change files outside the project' : undefined;
}

function excessOfCommand(pattern: string): string | undefined {
  if (pattern.startsWith('*')) return 'run any command';
  const start = /^([^*]+?)[ :]?\*$/.exec(pattern)?.[1]?.replace(/^\S*\//, '');
  if (start === undefined) return undefined;
  const [program = ''] = start.split(' ');
  const runsCode =
    RUNS_WHAT_FOLLOWS.test(start) && (RUNS_ANYTHING.has(program) || !start.includes('-'));
  return RUNS_ANYTHING.has(start) || runsCode ? 'run any code' : HARMS.get(start);
}
