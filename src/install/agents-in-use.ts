import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentAdapter } from '../agents/adapter.js';
import { DEFAULT_AGENT } from '../agents/hook-registry.js';
import type { Checkout } from '../agents/hook-setup.js';
import { adapterNamed, ADAPTERS } from '../agents/registry.js';
import { UsageError } from '../base/errors.js';
import { listIfPresent } from '../base/private-files.js';
import { findProgram } from '../base/programs.js';
import { personalHooksOrigin } from './personal.js';

/** Those that this person has, or that the checkout has files of. */
export function detectAgents({ workTree }: Checkout): AgentAdapter[] {
  const personal = personalAgents();
  return ADAPTERS.filter((adapter) => {
    const { importOnly, signs } = adapter.setup;
    if (importOnly) return false;
    return (
      personal.includes(adapter) ||
      signs.inCheckout.some((name) => existsSync(join(workTree, name)))
    );
  });
}

export function personalAgents(): AgentAdapter[] {
  return ADAPTERS.filter(({ setup }) => !setup.importOnly).filter(
    (adapter) =>
      existsSync(adapter.home()) ||
      findProgram(adapter.setup.signs.program) !== undefined ||
      personalHooksOrigin(adapter.setup) !== undefined,
  );
}

/** The agents to set up. */
export function chooseAgents(names: readonly string[], detected: AgentAdapter[]) {
  const adapters = agentsNamed(names);
  for (const { setup } of adapters) {
    if (!setup.importOnly) continue;
    throw new UsageError(
      `${setup.title} has no hooks, so there is nothing to set up for it.`,
      setup.importOnly,
    );
  }
  if (adapters.length > 0) return { adapters, chosenBy: 'name' } as const;
  if (detected.length > 0) return { adapters: detected, chosenBy: 'detection' } as const;
  return { adapters: agentsNamed([DEFAULT_AGENT]), chosenBy: 'default' } as const;
}

export function agentsNamed(names: readonly string[]): AgentAdapter[] {
  return [...new Set(names)].map(adapterNamed);
}

/** Stricter than `personalAgents`, since `init` puts one settings file in the home of each agent that it is given. */
export function isInstalled(adapter: AgentAdapter): boolean {
  return (
    findProgram(adapter.setup.signs.program) !== undefined ||
    listIfPresent(adapter.home()).length > 1
  );
}
