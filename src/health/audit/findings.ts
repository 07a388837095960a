import { hookVariables } from '../../agents/claude-code/audit/merge.js';
import { isHookCommand } from '../../agents/hook-command.js';
import { PROGRAM, type Checkout } from '../../agents/hook-setup.js';
import type { HookSetting, MergedSettings, Origin } from '../../agents/settings-audit.js';
import { BackstoryError } from '../../base/errors.js';
import { shownPath } from '../../install/checkout.js';
import { runChecks, type Diagnostic } from '../runner.js';
import { missingPrograms } from './missing-programs.js';

export interface AuditFinding extends Origin {
  rule: 'invalid-file' | 'broad-permission' | 'duplicate-hook' | 'missing-program';
  message: string;
  fix: string;
}

interface Audited {
  settings: MergedSettings;
  checkout: Checkout;
}

type Flagged = Diagnostic & Origin & { fix: string };

const RULES = {
  'invalid-file': invalidFiles,
  'broad-permission': broadPermissions,
  'duplicate-hook': duplicateHooks,
  'missing-program': hooksThatCannotRun,
};

export async function findingsIn(audited: Audited): Promise<AuditFinding[]> {
  const checks = Object.entries(RULES).map(([name, run]) => ({ name, run }));
  const findings = (await runChecks(checks, audited)).map((result) => {
    // A finding is about a file, so a check that could not run is an error of the whole audit.
    if (!('file' in result)) throw new BackstoryError(result.message, result.fix ?? undefined);
    const { name, scope, file, message, fix } = result;
    return { rule: name as AuditFinding['rule'], scope, file, message, fix };
  });
  // A program that serves many events is missing only once.
  return [...new Map(findings.map((each) => [`${each.file} ${each.message}`, each])).values()];
}

function flagged({ scope, file }: Origin, message: string, fix: string): Flagged {
  return { status: 'warn', scope, file, message, fix };
}

function invalidFiles({ settings }: Audited): Flagged[] {
  const fix = 'Correct it. Until then none of its settings count.';
  return settings.sources.flatMap((source) =>
    source.problem ? flagged(source, source.problem, fix) : [],
  );
}

function broadPermissions({ settings, checkout }: Audited): Flagged[] {
  return settings.permissions.flatMap((each) => {
    if (!each.tooBroad || each.inactive) return [];
    const fix = `In ${shownPath(checkout, each.file)}, allow only what you need in its place.`;
    return flagged(each, `${each.rule} lets the agent ${each.tooBroad}, unasked.`, fix);
  });
}

function duplicateHooks({ settings, checkout }: Audited): Flagged[] {
  const name = ({ file }: Origin) => shownPath(checkout, file);
  // Ours act once, however many files hold them.
  const hooks = settings.hooks.filter(({ inactive, runs }) => !inactive && !isHookCommand(runs));
  return hooks.flatMap((hook, position) => {
    const first = hooks.slice(0, position).find((other) => isSameHook(other, hook));
    if (!first) return [];
    const places =
      first.file === hook.file
        ? `twice in ${name(hook)}`
        : `in ${name(first)} and in ${name(hook)}`;
    const message = `One ${hook.event} hook is ${places}: ${hook.runs}`;
    return flagged(hook, message, 'Remove one of the two.');
  });
}

function hooksThatCannotRun({ settings, checkout }: Audited): Flagged[] {
  const hooks = settings.hooks.filter(({ inactive, type }) => !inactive && type === 'command');
  return hooks.flatMap((hook) => {
    const variables = hookVariables(checkout, hook.pluginRoot);
    const fix = `Put that right, or remove the hook from ${shownPath(checkout, hook.file)}.`;
    // Ours also holds what only PowerShell would run.
    const runs = isHookCommand(hook.runs) ? PROGRAM : hook.runs;
    return missingPrograms(runs, checkout.workTree, variables).map((problem) =>
      flagged(hook, `A hook cannot run: ${problem}.`, fix),
    );
  });
}

function isSameHook(a: HookSetting, b: HookSetting): boolean {
  const plain = ({ runs }: HookSetting) => runs.trim().replace(/\s+/g, ' ');
  const tools = ({ matcher }: HookSetting) => matcher?.split('|').map((tool) => tool.trim());
  const overlap = tools(a)?.some((tool) => tools(b)?.includes(tool) ?? true) ?? true;
  const isOtherPlugins = a.pluginRoot !== b.pluginRoot && a.runs.includes('PLUGIN_ROOT');
  return a.event === b.event && plain(a) === plain(b) && overlap && !isOtherPlugins;
}
