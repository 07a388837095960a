import { hookVariables } from '../../agents/claude-code/audit/merge.js';
import type { Checkout } from '../../agents/hook-setup.js';
import type { HookSetting, MergedSettings, Origin } from '../../agents/settings-audit.js';
import { shownPath } from '../../install/checkout.js';
import { missingPrograms } from './missing-programs.js';

export interface AuditFinding extends Origin {
  rule: 'invalid-file' | 'broad-permission' | 'duplicate-hook' | 'missing-program';
  message: string;
  fix: string;
}

export function findingsIn(settings: MergedSettings, checkout: Checkout): AuditFinding[] {
  const name = ({ file }: Origin) => shownPath(checkout, file);
  const finding = (
    rule: AuditFinding['rule'],
    { scope, file }: Origin,
    message: string,
    fix: string,
  ) => ({
    rule,
    scope,
    file,
    message,
    fix,
  });
  const hooks = settings.hooks.filter(({ inactive }) => !inactive);

  const invalid = settings.sources.flatMap((source) =>
    source.problem
      ? finding(
          'invalid-file',
          source,
          source.problem,
          'Correct it. Until then none of its settings count.',
        )
      : [],
  );
  const broad = settings.permissions.flatMap((each) =>
    each.tooBroad && !each.inactive
      ? finding(
          'broad-permission',
          each,
          `${each.rule} lets the agent ${each.tooBroad}, unasked.`,
          `In ${name(each)}, allow only what you need in its place.`,
        )
      : [],
  );
  const duplicates = hooks.flatMap((hook, position) => {
    const first = hooks.slice(0, position).find((other) => isSameHook(other, hook));
    if (!first) return [];
    const places =
      first.file === hook.file
        ? `twice in ${name(hook)}`
        : `in ${name(first)} and in ${name(hook)}`;
    return finding(
      'duplicate-hook',
      hook,
      `One ${hook.event} hook is ${places}: ${hook.runs}`,
      'Remove one of the two.',
    );
  });
  const missing = hooks
    .filter(({ type }) => type === 'command')
    .flatMap((hook) =>
      missingPrograms(hook.runs, checkout.workTree, hookVariables(checkout, hook.pluginRoot)).map(
        (problem) =>
          finding(
            'missing-program',
            hook,
            `A hook cannot run: ${problem}.`,
            `Put that right, or remove the hook from ${name(hook)}.`,
          ),
      ),
    );
  const all = [...invalid, ...broad, ...duplicates, ...missing];
  // A program that serves many events is missing only once.
  return [...new Map(all.map((each) => [`${each.file} ${each.message}`, each])).values()];
}

function isSameHook(a: HookSetting, b: HookSetting): boolean {
  const plain = ({ runs }: HookSetting) => runs.trim().replace(/\s+/g, ' ');
  const tools = ({ matcher }: HookSetting) => matcher?.split('|').map((tool) => tool.trim());
  const overlap = tools(a)?.some((tool) => tools(b)?.includes(tool) ?? true) ?? true;
  const isOtherPlugins = a.pluginRoot !== b.pluginRoot && a.runs.includes('PLUGIN_ROOT');
  return a.event === b.event && plain(a) === plain(b) && overlap && !isOtherPlugins;
}
