import { findProgram } from '../../base/programs.js';
import { counted, listed } from '../../base/text.js';
import { detectAgents } from '../../install/agents-in-use.js';
import { checkoutOf } from '../../install/checkout.js';
import { examineHooks } from '../doctor/hooks.js';
import { ok, warn, type Diagnostic } from '../runner.js';
import type { Inspection } from './inspection.js';

/** Tools whose purpose is to give an agent less to read. */
const TOKEN_SAVERS = ['rtk', 'headroom', 'context-mode', 'serena', 'repomix', 'caveman'];

export function checkAgents({ repository }: Inspection): Diagnostic[] {
  const titles = detectAgents(checkoutOf(repository)).map(({ setup }) => setup.title);
  if (titles.length === 0) {
    return [warn('No agent was found on this machine.', 'Install one, and run: backstory init')];
  }
  // An agent that is not recorded can still work.
  const problems = examineHooks(repository)
    .filter(({ status }) => status !== 'ok')
    .map((finding): Diagnostic => ({ ...finding, status: 'warn' }));
  return [ok(`In use: ${listed(titles, titles.length)}.`), ...problems];
}

/** Having none is no fault, so this only tells. */
export async function checkTokenSavers(inspection: Inspection): Promise<Diagnostic[]> {
  const { hooks, mcpServers, plugins } = await inspection.audit();
  const active = [
    ...[...hooks, ...mcpServers].flatMap(({ runs, inactive }) => (inactive ? [] : runs)),
    ...plugins.flatMap(({ name, enabled, inactive }) => (enabled && !inactive ? name : [])),
  ].join('\n');
  const found = TOKEN_SAVERS.flatMap((name) => {
    if (new RegExp(String.raw`\b${name}\b`, 'i').test(active))
      return `${name} (in the agent's settings)`;
    return findProgram(name) ? `${name} (on PATH)` : [];
  });
  return [ok(found.length > 0 ? `${listed(found, found.length)}.` : 'None was found.')];
}

export async function checkSettings(inspection: Inspection): Promise<Diagnostic[]> {
  const { findings, sources } = await inspection.audit();
  if (findings.length > 0) return findings.map(({ message, fix }) => warn(message, fix));
  const read = sources.filter(({ state }) => state === 'read').length;
  return [
    ok(
      read > 0
        ? `Nothing to flag in Claude Code's ${counted(read, 'file')}.`
        : 'Claude Code has none here.',
    ),
  ];
}
